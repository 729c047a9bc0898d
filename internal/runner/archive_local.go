package runner

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// What belongs to this machine holds secrets, or changes with each command and would start a run.
// A broad rule such as !stack/** does not bring it back. A rule that names it does.

// cliFolders finds the folders that stand in for .terraform.
func cliFolders() []string {
	var folders []string
	for _, variable := range []string{"TF_DATA_DIR", "TF_PLUGIN_CACHE_DIR"} {
		if dir := os.Getenv(variable); dir != "" {
			if folder, err := realFolder(dir); err == nil && filepath.Base(folder) != ".terraform" {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// localFolder returns the name that a rule must hold to upload what was found, if any.
func (w walker) localFolder(found place) string {
	switch base := path.Base(found.name); {
	case base == ".git", base == "terraform.tfstate.d", slices.Contains(w.cliFolders, found.location):
		return base
	// Downloaded modules are plain code, which the CLI uploads too.
	case path.Base(path.Dir(found.name)) == ".terraform" && base != "modules":
		return ".terraform"
	default:
		return ""
	}
}

func (w walker) localFoldersAllow(name string) bool {
	return !slices.ContainsFunc(w.localFolders, func(folder string) bool {
		return !w.rules.bringsBack(name, func(rule ignoreRule) bool { return rule.hasSegment(folder) })
	})
}

// localKind is a kind of file that stays on this machine.
type localKind struct {
	noun string
	// word names every file of the kind in a rule, as tfstate does in !*.tfstate.
	word string
	// mayBeWanted is for files that code could read, whose absence calls for a warning.
	mayBeWanted bool
}

var (
	ownState       = localKind{word: "tfstate"}
	savedPlan      = localKind{word: "tfplan"}
	otherState     = localKind{noun: "state", word: "tfstate", mayBeWanted: true}
	shownAsJSON    = localKind{noun: "a plan or state as JSON", word: "tfplan", mayBeWanted: true}
	providerBinary = localKind{noun: "an installed provider", word: "terraform-provider", mayBeWanted: true}

	ownStateName   = regexp.MustCompile(`^terraform\.tfstate(\.\d+)?(\.backup)?$|^\..+\.lock\.info$`)
	otherStateName = regexp.MustCompile(`\.tfstate(\.\d+)?(\.backup)?$`)
	// terraform.d/plugins has no dot in front: it is how code brings its own providers to a run.
	installedProvider = regexp.MustCompile(`(^|/)\.(terraform|tofu)[^/]*/(.*/)?terraform-provider-[^/]*$`)
	downloadedModule  = regexp.MustCompile(`(^|/)\.terraform/modules/`)
)

// staysLocal reports whether a file is of a local kind, and no rule names it.
func (w walker) staysLocal(file place, open func() (io.ReadCloser, error)) (bool, error) {
	kind, err := w.kindOf(file, open)
	if err != nil || kind == (localKind{}) {
		return false, err
	}
	if w.rules.bringsBack(file.name, func(rule ignoreRule) bool {
		return strings.Contains(rule.text, kind.word) || rule.hasSegment(path.Base(file.name))
	}) {
		return false, nil
	}
	if kind.mayBeWanted {
		w.listed.withheld = append(w.listed.withheld, fmt.Sprintf("%q (%s)", file.name, kind.noun))
	}
	return true, nil
}

func (w walker) kindOf(file place, open func() (io.ReadCloser, error)) (localKind, error) {
	// A followed link gives a provider another name.
	origin := file.name
	if !holds(w.trees[0].location, file.location) {
		origin = filepath.ToSlash(file.location)
	}
	switch base := path.Base(file.name); {
	case ownStateName.MatchString(base):
		return ownState, nil
	case otherStateName.MatchString(base):
		return otherState, nil
	// Within a local folder, a rule has named it already.
	case len(w.localFolders) == 0 && installedProvider.MatchString(origin) && !downloadedModule.MatchString(origin):
		return providerBinary, nil
	}
	content, err := open()
	if err != nil {
		return localKind{}, fmt.Errorf("reading %q: %w", file.name, err)
	}
	defer func() { _ = content.Close() }()
	return kindByContent(content)
}

func withheldWarning(files []string) []string {
	const shown = 5
	if len(files) == 0 {
		return nil
	}
	if len(files) > shown {
		files = append(files[:shown:shown], fmt.Sprintf("and %d more", len(files)-shown))
	}
	return []string{fmt.Sprintf("Left out, as what belongs to this machine: %s. To end this warning, list each in %s. "+
		"To upload one, list it there with a ! in front.", strings.Join(files, ", "), ignoreFile)}
}
