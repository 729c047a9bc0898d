//go:build unix

package main

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// No provider can be faster than one that has every answer ready. The stand-in replays, byte for
// byte, what the real provider answered to the same command, so the CLI does exactly the same work.
// It decodes nothing, and fails on a call that the real provider never got.

const (
	// This program plays these parts when it is started under their names.
	recorderName = "recorder"
	standInName  = "stand-in"

	recordedVariable  = "BENCH_RECORDED_PROVIDER"
	recordingVariable = "BENCH_RECORDING"
)

// limit records an empty plan at the site, and returns the trial that replays it.
func (at *site) limit(work string, workspaces int) (trial, error) {
	recorder, err := at.playedBy(recorderName)
	if err != nil {
		return trial{}, err
	}
	if _, err := recorder.emptyPlan(work, workspaces).run(); err != nil {
		return trial{}, err
	}
	standIn, err := at.playedBy(standInName)
	return standIn.emptyPlan(work, workspaces), err
}

// playedBy returns the site with this program in its provider's place.
func (at *site) playedBy(part string) (*site, error) {
	played := *at
	self, err := os.Executable()
	if err != nil {
		return &played, err
	}
	recorded, err := filepath.Abs(at.binary)
	if err != nil {
		return &played, err
	}
	played.name, played.binary = part, at.file(part)
	played.env = []string{recordedVariable + "=" + recorded, recordingVariable + "=" + at.dir}
	return &played, os.Symlink(self, played.binary)
}

// A recording is a file for each method, with an entry for each call: the request's digest, the answer's length, and the answer.
type digest = [sha256.Size]byte

func recordingOf(method string) string {
	return filepath.Join(os.Getenv(recordingVariable), path.Base(method)+".recording")
}

func record(method string, request, answer []byte) error {
	file, err := os.OpenFile(recordingOf(method), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	key := sha256.Sum256(request)
	_, err = file.Write(append(binary.BigEndian.AppendUint32(key[:], uint32(len(answer))), answer...))
	return err
}

func loadRecording(method string) map[digest][]byte {
	rest, _ := os.ReadFile(recordingOf(method)) // Without it, each call fails.
	answers := map[digest][]byte{}
	for len(rest) > 0 {
		const start = sha256.Size + 4
		end := start + binary.BigEndian.Uint32(rest[sha256.Size:])
		answers[digest(rest)], rest = rest[start:end], rest[end:]
	}
	return answers
}

func runStandIn() int {
	debug.SetGCPercent(400)
	var (
		mu      sync.Mutex
		answers = map[string]map[digest][]byte{}
	)
	serveRaw(func(_ context.Context, method string, request []byte) ([]byte, error) {
		key := sha256.Sum256(request)
		mu.Lock()
		defer mu.Unlock()
		if answers[method] == nil {
			answers[method] = loadRecording(method)
		}
		if answer, ok := answers[method][key]; ok {
			return answer, nil
		}
		return nil, fmt.Errorf("the recording has no such call of %s", method)
	})
	return 0
}

func runRecorder() int {
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: handshake, Plugins: rawPlugins, Cmd: exec.Command(os.Getenv(recordedVariable)),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC}, AutoMTLS: true, Logger: hclog.NewNullLogger(),
	})
	defer client.Kill()
	// The provider must get our certificate, not the one that the CLI gave us.
	const certificateVariable = "PLUGIN_CLIENT_CERT"
	certificate := os.Getenv(certificateVariable)
	_ = os.Unsetenv(certificateVariable) // The name is valid.
	connected, err := client.Client()
	_ = os.Setenv(certificateVariable, certificate)
	provider, ok := connected.(*plugin.GRPCClient)
	if !ok {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	serveRaw(func(ctx context.Context, method string, request []byte) ([]byte, error) {
		var answer emptypb.Empty
		if err := provider.Conn.Invoke(ctx, method, rawMessage(request), &answer); err != nil {
			return nil, err
		}
		return bytesOf(&answer), record(method, request, bytesOf(&answer))
	})
	return 0
}

var (
	handshake = plugin.HandshakeConfig{
		ProtocolVersion: 6, MagicCookieKey: "TF_PLUGIN_MAGIC_COOKIE", MagicCookieValue: os.Getenv("TF_PLUGIN_MAGIC_COOKIE"),
	}
	rawPlugins = plugin.PluginSet{"provider": rawPlugin{}}
)

// rawPlugin registers no service, which leaves every call to the handler of unknown ones.
type rawPlugin struct{ plugin.NetRPCUnsupportedPlugin }

func (rawPlugin) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func (rawPlugin) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, nil
}

// serveRaw is a provider plugin that sees its calls as bytes.
func serveRaw(answer func(ctx context.Context, method string, request []byte) ([]byte, error)) {
	handle := func(_ any, stream grpc.ServerStream) error {
		var request emptypb.Empty
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		method, _ := grpc.MethodFromServerStream(stream)
		answered, err := answer(stream.Context(), method, bytesOf(&request))
		if err != nil {
			return err
		}
		return stream.SendMsg(rawMessage(answered))
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: handshake, Plugins: rawPlugins, Logger: hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			// The provider's own tuning, without which the limit would be too easy.
			return grpc.NewServer(append(options, grpc.UnknownServiceHandler(handle), grpc.NumStreamWorkers(16),
				grpc.StaticConnWindowSize(16<<20), grpc.StaticStreamWindowSize(16<<20))...)
		},
	})
}

// An empty message keeps the fields that it does not know, which is all of them, as they came.
func bytesOf(message *emptypb.Empty) []byte { return message.ProtoReflect().GetUnknown() }

func rawMessage(content []byte) *emptypb.Empty {
	message := &emptypb.Empty{}
	message.ProtoReflect().SetUnknown(content)
	return message
}
