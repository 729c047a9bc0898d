package engine

import (
	"io"
	"os"
	"path/filepath"
	"slices"
)

// Query fills the job's directory, lists what its .tfquery.hcl files ask for, and removes the directory.
func (j *Job) Query(log io.Writer, generateConfig bool) error {
	defer func() { _ = os.RemoveAll(j.Dir) }()
	status := 0
	needsInit, err := j.create()
	if err == nil && needsInit {
		status, err = j.execute(log, "init", "-input=false", "-no-color")
	}
	if err == nil && status == 0 {
		args := []string{"query", "-json"}
		if generateConfig {
			args = append(args, "-generate-config-out="+filepath.Join(j.Dir, "generated.tf"))
		}
		status, err = j.execute(log, slices.Concat(args, j.variableFlags())...)
	}
	if err == nil && status != 0 {
		err = ErrReported
	}
	return err
}
