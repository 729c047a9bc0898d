package plugin

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"

	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

// handshake is that of version 6 of the plugin protocol. tf6server.Serve has it too, but takes no gRPC options.
var handshake = goplugin.HandshakeConfig{
	ProtocolVersion:  6,
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

const (
	maxMessageBytes = 256 << 20
	windowBytes     = 16 << 20
	// workers is above the CLI's default parallelism. Further calls get a goroutine each.
	workers = 16
)

var grpcOptions = []grpc.ServerOption{
	grpc.MaxRecvMsgSize(maxMessageBytes), grpc.MaxSendMsgSize(maxMessageBytes),
	// A new goroutine would grow its stack again for each call.
	grpc.NumStreamWorkers(workers),
	// A window that adapts pings the CLI after nearly every call, to measure a link that is a local socket.
	grpc.StaticConnWindowSize(windowBytes), grpc.StaticStreamWindowSize(windowBytes),
}

// Serve runs the plugin until the CLI stops it.
func Serve(version string, timing api.Timing) error {
	if !wantsLogs() {
		// By default every trace line is written, for the CLI to parse and throw away.
		for _, name := range []string{"TF_LOG_SDK", "TF_LOG_PROVIDER_HCPTF"} {
			_ = os.Setenv(name, "off") // If this fails, the plugin is only slower.
		}
	}
	if os.Getenv("GOGC") == "" {
		// Nearly all that a call allocates is garbage at its end, so the live heap is small.
		debug.SetGCPercent(300)
	}
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	p := provider.New(version, timing)
	// The CLI gives a plugin two seconds to exit.
	defer p.Flush()
	served, options := newServer(interrupted, p), grpcOptions
	if s, ok := served.(*server); ok && !s.logging {
		options = append(options, grpc.ChainUnaryInterceptor(s.intercept))
	}
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins: goplugin.PluginSet{"provider": &tf6server.GRPCProviderPlugin{
			Name: provider.Address, GRPCProvider: func() tfprotov6.ProviderServer { return served },
		}},
		GRPCServer: func(own []grpc.ServerOption) *grpc.Server { return grpc.NewServer(append(own, options...)...) },
	})
	return nil
}

func wantsLogs() bool {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "TF_LOG") && name != "TF_LOG_PATH" && value != "" && !strings.EqualFold(value, "off") {
			return true
		}
	}
	return false
}
