package naming_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func hashed(stem, text string) string {
	return stem + fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:8]
}

func outputs(calls map[string]string) (config string, nameByCall map[string]string) {
	nameByCall = map[string]string{}
	for call := range calls {
		nameByCall[call] = fmt.Sprint("o", len(nameByCall))
		config += fmt.Sprintf("output %q {\n  value = provider::hcptf::%s\n}\n", nameByCall[call], call)
	}
	return config + `resource "terraform_data" "later" { input = "late" }`, nameByCall
}

func TestFunctionResults(t *testing.T) {
	const cloud = `{"terraform":{"cloud":`
	long := strings.Repeat("x", 90)
	want := map[string]string{
		`workspace_name("{stack}-{part}_{n}", { stack = "Prod", part = "net", n = 2, unused = null })`: "Prod-net_2",
		`workspace_name("{a}", { a = "` + long + `" })`:                                                long,
		`workspace_name("{a}y", { a = "` + long + `" })`:                                               hashed(long[:81]+"-", long+"y"),
		`workspace_name("{a}-{b}", { a = "eu / west.", b = "{a}" })`:                                   hashed("eu-west---a-", "eu / west.-{a}"),
		`workspace_name("{a}", { a = "東京" })`:                                                          hashed("", "東京"),
		`workspace_name("x-{a}", { a = terraform_data.later.output })`:                                 "x-late",

		`cloud_block({ organization = "acme", name = "net", hostname = null, tags = null })`: cloud +
			`{"organization":"acme","workspaces":{"name":"net"}}}}`,
		`cloud_block({ hostname = "https://TFE.example.com:8443/", tags = ["a"], project = "Apps" })`: cloud +
			`{"hostname":"tfe.example.com:8443","workspaces":{"project":"Apps","tags":["a"]}}}}`,
		`cloud_block({ tags = toset(["b", "a"]) })`: cloud +
			`{"workspaces":{"tags":["a","b"]}}}}`,
		`cloud_block({ tags = { env = terraform_data.later.output, flag = "" } })`: cloud +
			`{"workspaces":{"tags":{"env":"late","flag":""}}}}}`,
		`cloud_block(tomap({ name = "net" }))`: cloud +
			`{"workspaces":{"name":"net"}}}}`,
	}
	config, names := outputs(want)
	cli := acctest.NewSandbox(t).CLI()
	cli.Apply(config)
	for call, result := range want {
		acctest.Equal(t, call, strings.Join(strings.Fields(cli.Output(names[call])), ""), result)
	}
}

func TestFunctionErrors(t *testing.T) {
	want := map[string]string{
		`workspace_name("{a}-{b}", { a = "x", b = null })`:    `nothing for \{b\}; it holds \["a"\]`,
		`workspace_name("{a", { a = "x" })`:                   "a brace that is not part of",
		`workspace_name("{a}", { a = "" })`:                   "would be empty",
		`cloud_block("net")`:                                  "it must be an object",
		`cloud_block({ workspace = "net" })`:                  `"workspace" is not a setting`,
		`cloud_block({ name = "a", tags = ["b"] })`:           "exactly one of name and tags",
		`cloud_block({ name = "a b" })`:                       `name "a b" must consist`,
		`cloud_block({ name = "a", organization = "" })`:      "organization must not be blank",
		`cloud_block({ name = "a", hostname = "x.com/app" })`: "must be a host",
		`cloud_block({ name = "a", project = "$${var.x}" })`:  "project must not hold braces",
		`cloud_block({ tags = [] })`:                          "at least one tag",
		`cloud_block({ tags = [null] })`:                      "tags must be text",
	}
	config, _ := outputs(want)
	result := acctest.NewSandbox(t).CLI().Write(config).Plan().Fails()
	for _, pattern := range want {
		result.Says(pattern)
	}
}
