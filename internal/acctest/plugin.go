package acctest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

const (
	pluginName    = "terraform-provider-hcptf"
	pluginVersion = "0.0.1"
)

func init() {
	// A test binary that is started under the plugin's name is the plugin, which saves a build.
	if strings.HasPrefix(filepath.Base(os.Args[0]), pluginName+"_v") {
		if err := plugin.Serve(pluginVersion, QuickTiming); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}

	// These are read by terraform-plugin-testing and by the CLIs that it starts.
	for name, value := range map[string]string{
		"CHECKPOINT_DISABLE":        "1",
		"TF_CLI_CONFIG_FILE":        os.DevNull,
		"TF_ACC_PROVIDER_HOST":      "registry.terraform.io",
		"TF_ACC_PROVIDER_NAMESPACE": "terraformproviderhcptf",
	} {
		_ = os.Setenv(name, value)
	}
	if !isLive() {
		// Should a test fall back to the environment, it must find nobody's real server or token.
		_ = os.Setenv("TFE_HOSTNAME", "127.0.0.1:1")
		for _, name := range []string{"TFE_TOKEN", "TFE_ORGANIZATION", "TFE_CA_CERT_FILE", "TFE_SSL_SKIP_VERIFY", "TFC_RUN_ID"} {
			_ = os.Unsetenv(name)
		}
	}
}

func newServer(timing api.Timing) func() tfprotov6.ProviderServer {
	return func() tfprotov6.ProviderServer { return plugin.New(provider.New(pluginVersion, timing)) }
}

// Protocol returns the provider as a CLI calls it, not yet configured.
func Protocol() tfprotov6.ProviderServer { return newServer(QuickTiming)() }

// Schemas returns the provider's schemas as a CLI sees them.
func Schemas(t testing.TB) *tfprotov6.GetProviderSchemaResponse {
	t.Helper()
	schemas, err := newServer(api.Timing{})().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil || len(schemas.Diagnostics) > 0 {
		t.Fatalf("reading the schemas: %v %s", err, JSON(schemas.Diagnostics))
	}
	return schemas
}

// serveInProcess runs the provider inside the test, where the race detector sees it, and points the CLI at it.
func (c *CLI) serveInProcess(timing api.Timing) *CLI {
	p := provider.New(pluginVersion, timing)
	p.DataDir, c.afterCommand = filepath.Join(c.Dir, ".terraform"), p.Flush
	address := serve(c.t, provider.Address, func() tfprotov6.ProviderServer { return plugin.New(p) })
	c.Environment = []string{reattachVariable + JSON(Object{provider.Address: address})}
	return c
}

const reattachVariable = "TF_REATTACH_PROVIDERS="

// Attach runs another provider inside the test, for a CLI that came from Env.CLI.
func (c *CLI) Attach(address string, server func() tfprotov6.ProviderServer) {
	c.t.Helper()
	var attached Object
	must(c.t, json.Unmarshal([]byte(strings.TrimPrefix(c.Environment[0], reattachVariable)), &attached))
	attached[address] = serve(c.t, address, server)
	c.Environment[0] = reattachVariable + JSON(attached)
}

// serve runs a provider until the test ends, and returns how a CLI reaches it.
func serve(t T, address string, server func() tfprotov6.ProviderServer) Object {
	ctx, cancel := context.WithCancel(context.Background())
	ready, closed := make(chan *goplugin.ReattachConfig), make(chan struct{})
	go func() {
		err := tf6server.Serve(address, server, tf6server.WithDebug(ctx, ready, closed),
			tf6server.WithGoPluginLogger(hclog.NewNullLogger()), tf6server.WithLoggingSink(t), tf6server.WithoutLogStderrOverride())
		if err != nil {
			panic(err)
		}
	}()
	config := <-ready
	t.Cleanup(func() {
		cancel()
		<-closed
	})
	return Object{
		"Protocol": config.Protocol, "ProtocolVersion": config.ProtocolVersion, "Pid": config.Pid, "Test": true,
		"Addr": Object{"Network": config.Addr.Network(), "String": config.Addr.String()},
	}
}

// serveFromMirror installs the test binary as the plugin, and returns the environment variable
// of a CLI configuration that finds providers nowhere else.
func serveFromMirror(t T) string {
	mirror := t.TempDir()
	folder := filepath.Join(mirror, provider.Address, pluginVersion, runtime.GOOS+"_"+runtime.GOARCH)
	self, err := os.Executable()
	must(t, err)
	must(t, os.MkdirAll(folder, 0o755))
	must(t, os.Symlink(self, filepath.Join(folder, pluginName+"_v"+pluginVersion)))
	config := filepath.Join(mirror, "cli.tfrc")
	must(t, os.WriteFile(config, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o600))
	return "TF_CLI_CONFIG_FILE=" + config
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
