package export

import (
	"bytes"
	"fmt"
	"strings"

	goversion "github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

const (
	versionsFile = "versions.tf"
	importsFile  = "imports.tf"
	lookupsFile  = "lookups.tf"

	// mark is the first line of every file. An export replaces and removes only the files that have it.
	mark = "# Written by terraform-provider-hcptf export. With --overwrite, it replaces each file that has this line."
)

// fileSet holds contents by file name.
type fileSet map[string]*bytes.Buffer

// add formats one block at a time, since the tokens of a whole file would take many times its size.
func (files fileSet) add(name, block string) {
	if files[name] == nil {
		files[name] = bytes.NewBufferString(mark + "\n")
	}
	files[name].WriteByte('\n')
	files[name].Write(hclwrite.Format([]byte(block)))
}

// renderFiles takes objects that are in order.
func renderFiles(objects, lookups []*object) fileSet {
	files := fileSet{}
	for _, o := range objects {
		files.add(fileOf(o), resourceBlock(o))
		files.add(importsFile, importBlock(o))
	}
	sortObjects(lookups)
	for _, o := range lookups {
		files.add(lookupsFile, lookupBlock(o))
	}
	return files
}

func fileOf(o *object) string {
	root := o.root()
	if root.kind.name != "project" {
		return root.kind.file
	}
	// With an underscore, a name could end in _override.tf, which means something else to a CLI.
	return "project-" + strings.ReplaceAll(root.label, "_", "-") + ".tf"
}

// addVersions names the host and the organization, since the IDs to import hold only there.
func (files fileSet) addVersions(version, hostname, organization string) {
	var constraint string
	if release, err := goversion.NewSemver(version); err == nil && release.Prerelease() == "" {
		constraint = fmt.Sprintf("version = \">= %s\"\n", release.Core())
	}
	files.add(versionsFile,
		fmt.Sprintf("terraform {\nrequired_providers {\nhcptf = {\nsource = %q\n%s}\n}\n}\n", provider.Address, constraint))
	files.add(versionsFile, fmt.Sprintf("provider \"hcptf\" {\nhostname = %s\norganization = %s\n}\n", quote(hostname), quote(organization)))
}
