package api

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestCLIIsKnownUnderTheOtherName(t *testing.T) {
	dir := t.TempDir()
	write := writerIn(t, dir)
	write("go.mod", "module github.com/opentofu/opentofu/cmd/tofu\n")
	write("main.go", "package main\n\nfunc main() {}\n")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "terraform")
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := os.Symlink(write("patched/tofu", ""), filepath.Join(dir, "patched/terraform")); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]cliKind{
		filepath.Join(dir, "terraform"): openTofuCLI, filepath.Join(dir, "patched/terraform"): openTofuCLI,
		write("tofu/terraform_1.11.exe", ""): terraformCLI, write("bash", ""): eitherCLI,
	} {
		if got := identifyCLI(program); got != want {
			t.Errorf("%s is of kind %d, want %d", program, got, want)
		}
	}
}
