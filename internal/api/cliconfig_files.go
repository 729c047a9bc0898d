package api

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// configFiles lists the files that the CLI reads, the one that wins first. They need not exist.
func (cli cliKind) configFiles() []string {
	if override := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); override != "" {
		// The CLI reads a relative path before it obeys -chdir, which leaves PWD as it was.
		if !filepath.IsAbs(override) && !pathExists(override) {
			return within(os.Getenv("PWD"), override)
		}
		return []string{override}
	}
	return cli.defaultConfigFiles()
}

// unreadConfigFiles lists the usual files of both CLIs that this one does not read just now.
func (cli cliKind) unreadConfigFiles() []string {
	files, read := eitherCLI.defaultConfigFiles(), cli.configFiles()
	if !onWindows {
		xdg := os.Getenv("XDG_CONFIG_HOME")
		files = slices.Concat(files, configFilesIn(within(xdg, "opentofu")), within(xdg, "opentofu/tofurc"))
	}
	// Whoever names a file wants none of the others, except what a login saved.
	overridden := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")) != ""
	return slices.DeleteFunc(files, func(file string) bool {
		return slices.Contains(read, file) || overridden && filepath.Base(file) != "credentials.tfrc.json"
	})
}

func (cli cliKind) defaultConfigFiles() []string {
	home, xdg := homeFolder(), os.Getenv("XDG_CONFIG_HOME")
	folder, terraformrc, tofurc := within(home, ".terraform.d"), within(home, ".terraformrc"), within(home, ".tofurc")
	if onWindows {
		folder, terraformrc, tofurc, xdg = within(home, "terraform.d"), within(home, "terraform.rc"), within(home, "tofu.rc"), ""
	}
	ofTerraform := append(configFilesIn(folder), terraformrc...)
	ofOpenTofu := append(
		configFilesIn(firstExisting(folder, within(xdg, "opentofu"))),
		firstExisting(tofurc, terraformrc, within(xdg, "opentofu/tofurc"))...)
	switch cli {
	case terraformCLI:
		return ofTerraform
	case openTofuCLI:
		return ofOpenTofu
	default:
		return append(ofTerraform, ofOpenTofu...)
	}
}

// pluginFolders lists where the CLI looks for a credentials helper.
func (cli cliKind) pluginFolders() []string {
	if onWindows {
		return within(homeFolder(), "terraform.d/plugins")
	}
	folders := within(homeFolder(), ".terraform.d/plugins")
	if cli != terraformCLI {
		folders = append(folders, within(os.Getenv("XDG_DATA_HOME"), "opentofu/plugins")...)
	}
	return folders
}

// configFilesIn lists the last name first, since the CLI lets each file override the ones before.
func configFilesIn(folders []string) []string {
	var files []string
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // A missing folder holds no configuration.
		for _, entry := range slices.Backward(entries) {
			if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return files
}

func homeFolder() string {
	if onWindows {
		return os.Getenv("APPDATA")
	}
	if home := os.Getenv("HOME"); home != "" {
		return home
	}
	if current, err := user.Current(); err == nil {
		return current.HomeDir
	}
	return ""
}

// within gives no path for a folder that is not known.
func within(folder, name string) []string {
	if folder == "" {
		return nil
	}
	return []string{filepath.Join(folder, name)}
}

func firstExisting(choices ...[]string) []string {
	for _, paths := range choices {
		if slices.ContainsFunc(paths, pathExists) {
			return paths
		}
	}
	return nil
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
