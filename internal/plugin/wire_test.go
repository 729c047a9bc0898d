package plugin_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/vmihailenco/msgpack/v5"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// wireCall is a call as gRPC hands it to the interceptor.
type wireCall struct {
	server  *compared
	method  string
	request proto.Message
}

func (c *compared) wireCall(method string, fields acctest.Object) wireCall {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("tfplugin6." + method + ".Request"))
	if err != nil {
		panic(err)
	}
	call := wireCall{c, method, kind.New().Interface()}
	if err := protojson.Unmarshal([]byte(acctest.JSON(fields)), call.request); err != nil {
		c.t.Error(err)
	}
	return call
}

func wireValue(value *tfprotov6.DynamicValue) acctest.Object {
	if value == nil {
		return nil
	}
	return acctest.Object{"msgpack": value.MsgPack, "json": value.JSON}
}

func wireIdentity(identity *tfprotov6.ResourceIdentityData) acctest.Object {
	if identity == nil {
		return nil
	}
	return acctest.Object{"identity_data": wireValue(identity.IdentityData)}
}

func (w wireCall) intercepted(ctx context.Context, next grpc.UnaryHandler) proto.Message {
	resp, err := plugin.Intercept(w.server.Server, ctx, w.request, &grpc.UnaryServerInfo{FullMethod: "/tfplugin6.Provider/" + w.method}, next)
	if err != nil {
		w.server.t.Error(err)
	}
	answer, _ := resp.(proto.Message)
	return answer
}

// byLibrary is the handler that gRPC calls after the interceptor.
func (w wireCall) byLibrary(ctx context.Context, req any) (any, error) {
	library := tf6server.New(provider.Address, w.server.Server, tf6server.WithLoggingSink(w.server.t), tf6server.WithoutLogStderrOverride())
	results := reflect.ValueOf(library).MethodByName(w.method).Call([]reflect.Value{reflect.ValueOf(ctx), reflect.ValueOf(req)})
	err, _ := results[1].Interface().(error)
	return results[0].Interface(), err
}

// expect checks that the interceptor answers only what a shortcut does, and as tf6server would encode that.
func (w wireCall) expect(ctx context.Context, hasShortcut bool) {
	got := w.intercepted(ctx, func(context.Context, any) (any, error) { return nil, nil })
	if (got != nil) != hasShortcut {
		w.server.t.Errorf("%s: the interceptor answered %v, where having a shortcut is %t", w.method, got, hasShortcut)
	} else if hasShortcut {
		if want, err := w.byLibrary(ctx, w.request); err != nil || !proto.Equal(w.sorted(got), w.sorted(want.(proto.Message))) {
			w.server.t.Errorf("%s: the interceptor answers\n%v\nand tf6server\n%v (%v)", w.method, got, want, err)
		}
	}
}

// sorted puts the keys of each MessagePack map in order. The library writes them in any.
func (w wireCall) sorted(answer proto.Message) proto.Message {
	fields := answer.ProtoReflect()
	fields.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if part, ok := value.Interface().(protoreflect.Message); ok {
			w.sorted(part.Interface())
		} else if field.Name() == "msgpack" {
			var (
				content any
				packed  bytes.Buffer
			)
			err := msgpack.Unmarshal(value.Bytes(), &content)
			if err := errors.Join(err, msgpack.NewEncoder(&packed).SetSortMapKeys(true).Encode(content)); err != nil {
				w.server.t.Error(err)
			}
			fields.Set(field, protoreflect.ValueOfBytes(packed.Bytes()))
		}
		return true
	})
	return answer
}

func readOfAWorkspace(t *testing.T, fault sandbox.Fault) (*acctest.Env, wireCall) {
	env, server := acctest.NewSandbox(t), newCompared(t, "hcptf_workspace")
	configure(t, server, env)
	state := fmt.Sprintf(`{"id":%q,"name":"app"}`, env.API.CreateWorkspace("app"))
	env.Sandbox.ResetRequests()
	fault.Path = "/workspaces/ws-"
	env.Sandbox.Inject(fault)
	return env, server.wireCall("ReadResource", acctest.Object{
		"type_name": server.typeName, "current_state": wireValue(&tfprotov6.DynamicValue{JSON: []byte(state)}),
	})
}

func expectMention(t *testing.T, answer proto.Message, want string) {
	t.Helper()
	if got := protojson.Format(answer); !strings.Contains(got, want) {
		t.Errorf("the answer does not mention %q:\n%s", want, got)
	}
}

func TestAnInterceptedReadThatFailsIsReportedAndNotRepeated(t *testing.T) {
	env, read := readOfAWorkspace(t, sandbox.Fault{Status: 403})
	got := read.intercepted(t.Context(), read.byLibrary)
	acctest.Equal(t, "the number of reads", env.Count("GET", "/workspaces/ws-"), 1)
	expectMention(t, got, "403")
}

func TestStopEndsAnInterceptedRead(t *testing.T) {
	_, read := readOfAWorkspace(t, sandbox.Fault{Hang: true})
	answered := make(chan proto.Message)
	go func() { answered <- read.intercepted(t.Context(), read.byLibrary) }()
	for {
		select {
		case got := <-answered:
			expectMention(t, got, "Interrupted")
			return
		case <-time.After(20 * time.Millisecond):
			_, err := read.server.StopProvider(t.Context(), &tfprotov6.StopProviderRequest{})
			acctest.Must(t, err)
		}
	}
}
