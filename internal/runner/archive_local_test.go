package runner

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	stateText    = `{"version": 4, "terraform_version": "1.11.0", "serial": 1, "lineage": "a", "outputs": {}}`
	providerPath = "registry.terraform.io/acme/x/1.0.0/linux_amd64/terraform-provider-x_v1.0.0"
)

func zipOf(t *testing.T, names ...string) string {
	t.Helper()
	var zipped strings.Builder
	archive := zip.NewWriter(&zipped)
	for _, name := range names {
		_, err := archive.Create(name)
		succeed(t, err)
	}
	succeed(t, archive.Close())
	return zipped.String()
}

func contentsOf(t *testing.T, code Code) Contents {
	t.Helper()
	contents, err := code.Contents(t.Context())
	succeed(t, err)
	return contents
}

func TestOnlyARuleThatNamesALocalFileUploadsIt(t *testing.T) {
	const broad = "*\n!stack/\n!stack/**\n"
	for rules, want := range map[string]string{
		broad:                             "",
		"!**\n!*\n!*.json\n!*.*\n!.t*":    "",
		broad + "!terraform.tfstate":      "terraform.tfstate",
		"!/stack/*.tfstate\n" + broad:     "prod.tfstate terraform.tfstate",
		"!prod.tfstate\nprod.*":           "",
		"!pulled.json\n!stack/saved":      "pulled.json saved",
		broad + "!terraform.tfstate.d/":   "terraform.tfstate.d/dev/terraform.tfstate",
		broad + "!.terraform/providers/":  ".terraform/providers/" + providerPath,
		broad + "!.git/HEAD":              ".git/HEAD",
		broad + "!terraform-provider-x_*": ".terraform-prod/providers/" + providerPath,
	} {
		files := map[string]string{
			ignoreFile: rules, "stack/main.tf": "", "stack/pulled.json": stateText, "stack/saved": zipOf(t, "tfplan", "tfstate"),
		}
		for _, name := range []string{
			"terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.17.backup", ".terraform.tfstate.lock.info", "prod.tfstate",
			"terraform.tfstate.d/dev/terraform.tfstate", ".git/HEAD", ".git/config", "sub/.git", ".terraform/environment",
			".terraform/providers/" + providerPath, ".terraform-prod/providers/" + providerPath,
		} {
			files["stack/"+name] = ""
		}
		isCode := func(name string) bool { return name == ignoreFile || name == "stack/main.tf" }
		got := slices.DeleteFunc(filesIn(t, folderOf(t, files)), isCode)
		if got := strings.ReplaceAll(strings.Join(got, " "), "stack/", ""); got != want {
			t.Errorf("%q uploads %q, want %q", rules, got, want)
		}
	}
}

func TestStateAndPlansAreKnownByContent(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(stateText)
	succeed(t, err)
	long := `"` + strings.Repeat("x", 2*jsonHeadBytes) + `"`
	for content, want := range map[string]localKind{
		stateText: otherState, wide: otherState, "\uFEFF\r\n " + stateText: otherState,
		`{"check_results":null,"lineage":"a","outputs":` + long + `,"serial":1}`:         otherState,
		`{"remote_plan_format":1,"run_id":"run-1"}`:                                      savedPlan,
		`{"meta":{},"encrypted_data":` + long + `}`:                                      savedPlan,
		`{"format_version":"1.2","terraform_version":"1.11.0","variables":` + long + `}`: shownAsJSON,
		"": {}, "{": {}, "PK\x03\x04": {}, zipOf(t, "tfplan.md"): {}, zipOf(t, "index.js"): {}, "# " + stateText: {},
		`{"lineage":"a","outputs":[]}`: {}, `{"variable":{"serial":{},"lineage":{}}}`: {},
		`{"terraform_version":"1.11.0","variables":{}}`: {},
	} {
		if got, err := kindByContent(strings.NewReader(content)); got != want || err != nil {
			t.Errorf("%.80q is %+v, %v; want %+v", content, got, err, want)
		}
	}
}

func TestFollowedLinksBringNothingLocal(t *testing.T) {
	contents := contentsOf(t, following(t, map[string]string{
		"prod/main.tf": "", "prod/notes.txt": "-> ../terraform.tfstate", "prod/bin": "-> ../.terraform/providers",
		"prod/other":        "-> ../other",
		"terraform.tfstate": stateText, ".terraform/providers/" + providerPath: "", "other/terraform.tfstate": "", "other/.git/config": "",
	}))
	if !slices.Equal(contents.Paths, []string{"main.tf"}) || !strings.Contains(strings.Join(contents.Warnings, ""), `"notes.txt" (state)`) {
		t.Errorf("got %+v", contents)
	}
}

func TestFoldersThatTheEnvironmentGivesTheCLIStayOut(t *testing.T) {
	dir := folderOf(t, map[string]string{"main.tf": "", "data/providers/" + providerPath: "", "cache/" + providerPath: ""})
	t.Chdir(dir)
	t.Setenv("TF_DATA_DIR", "data")
	t.Setenv("TF_PLUGIN_CACHE_DIR", filepath.Join(dir, "cache"))
	if got := filesIn(t, "."); !slices.Equal(got, []string{"main.tf"}) {
		t.Errorf("the upload holds %v", got)
	}
}

func TestWarningsNameWhatMaySurprise(t *testing.T) {
	for rules, want := range map[string]string{
		"":                                      `"network.tfstate" (state). To end this warning`,
		"*.tfstate":                             "",
		"!network.tfstate":                      "",
		"*.tfstate\n\nkeys\\prod":               `Line 3 of .terraformignore, keys\prod, has a backslash`,
		"*.tfstate\nkeys\\":                     "has a backslash",
		"*.tfstate\nkeys\\*":                    "has a backslash",
		"*.tfstate\n\\#a\nb\\[1\\]\n# c:\\keys": "",
	} {
		got := strings.Join(contentsOf(t, Directory(folderOf(t, map[string]string{
			ignoreFile: rules, "network.tfstate": stateText, "terraform.tfstate": stateText, "saved": zipOf(t, "tfplan"),
		}), false)).Warnings, "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q warns %q, want %q", rules, got, want)
		}
	}
}

// State holds these hashes. A release that changed one would replace the upload, and start a run.
func TestReleasedHashesStand(t *testing.T) {
	const named = "!terraform.tfstate\n!.terraform/providers/\n!.terraform/modules/"
	for rules, want := range map[string]string{
		"":                                "30792330ef76e8fe0e3d85d9a3ff2c3aa813bf615e48a5c9ae88641101261ff2",
		"*.md\nlambda/\n!lambda/code.zip": "c9ab6976f1acdc769dbbb95a4bff532f5e5d623f7066f873d11c460f938b4a4f",
		"*\n!*.tf":                        "0dc6bfb0fa065d8763dc2ada1215833177f2ebe94ee9547c65a82fe9d4b6eac6",
		named:                             "1f857238e3bdb28af65a3870c4373ccdaac211ea10d704d35b87e6b43c022acd",
		"lambda\\code.zip\n**.tfvars":     "da5c181a19bca41227a4f82cd1609dfc9cf94bdaf99a9f1dd56572e70a0bcc03",
	} {
		dir := folderOf(t, map[string]string{
			ignoreFile: rules, "main.tf": "a", "main.tf.json": `{"locals":{}}`, "run.sh": "b", "README.md": "c", "é/prod.tfvars": "d",
			"lambda/code.zip": "PK\x03\x04", ".terraform.lock.hcl": "e", "terraform.d/plugins/" + providerPath: "f",
			"backend.tfstate.tf": "g",
			"link.tf":            "-> main.tf", "é/absolute": "-> ROOT/lambda", "dangling": "-> made/later",
			"terraform.tfstate": stateText, ".terraform/providers/" + providerPath: "h",
			".terraform/modules/net/main.tf": "i", ".git/HEAD": "j",
		})
		succeed(t, os.Chmod(filepath.Join(dir, "run.sh"), 0o755))
		for _, follow := range []bool{false, true} {
			if got := hashOf(t, Directory(dir, follow)); got != want {
				t.Errorf("with %q the hash is %s, want %s", rules, got, want)
			}
		}
	}
}

func TestCodeMustHoldTheWorkingDirectory(t *testing.T) {
	code := Directory(folderOf(t, map[string]string{
		"main.tf": "", "envs/prod/main.tf": "", "envs/dev/a.log": "", "live": "-> envs", ignoreFile: "*.log",
	}), false)
	for folder, held := range map[string]bool{
		"": true, ".": true, "/": true, "envs": true, "envs/prod": true, "/envs/prod/": true, "./envs/prod": true, "live/prod": true,
		"prod": false, "envs/pro": false, "envs/dev": false, "main.tf": false, "lively": false,
	} {
		if _, err := code.RunIn(folder).Hash(t.Context()); held && err != nil || !held && !errors.Is(err, ErrNoWorkingDirectory) {
			t.Errorf("%q gives %v", folder, err)
		}
	}
}
