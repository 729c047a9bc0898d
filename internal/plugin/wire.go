package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// tf6server builds three loggers and starts a goroutine for each call, even with logging off, which
// costs about as much as a shortcut. So when nobody reads the log, the shortcuts are tried before it.

const protocolService = "/tfplugin6.Provider/"

// intercept answers a call by shortcut, or else hands it to tf6server.
func (s *server) intercept(ctx context.Context, req any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
	decoded, ok := req.(proto.Message)
	if !ok {
		return next(ctx, req)
	}
	in := message{decoded.ProtoReflect()}
	switch info.FullMethod {
	case protocolService + "ValidateResourceConfig":
		if s.validConfig(ctx, validateRequest(in)) != nil {
			return in.newResponse().Interface(), nil
		}
	case protocolService + "UpgradeResourceState":
		if resp := s.currentState(upgradeRequest(in)); resp != nil {
			out := in.newResponse()
			out.setValue("upgraded_state", resp.UpgradedState)
			return out.Interface(), nil
		}
	case protocolService + "ReadResource":
		if resp := s.stoppableRead(ctx, readRequest(in)); resp != nil && len(resp.Diagnostics) > 0 {
			ctx = context.WithValue(ctx, finishedRead{}, resp)
		} else if resp != nil {
			out := in.newResponse()
			out.setValue("new_state", resp.NewState)
			out.setIdentity("new_identity", resp.NewIdentity)
			out.setBytes("private", resp.Private)
			return out.Interface(), nil
		}
	case protocolService + "PlanResourceChange":
		if resp := s.emptyPlan(ctx, planRequest(in)); resp != nil {
			out := in.newResponse()
			out.setValue("planned_state", resp.PlannedState)
			out.setIdentity("planned_identity", resp.PlannedIdentity)
			out.setBytes("planned_private", resp.PlannedPrivate)
			return out.Interface(), nil
		}
	}
	return next(ctx, req)
}

// finishedRead is the context key of a read whose diagnostics tf6server has only to encode.
type finishedRead struct{}

// stoppableRead is directRead for a call that tf6server does not know of, and so cannot stop.
func (s *server) stoppableRead(ctx context.Context, req *tfprotov6.ReadResourceRequest) *tfprotov6.ReadResourceResponse {
	ctx, stopped := endingWith(ctx, s.stops.next())
	defer stopped()
	ctx, done := endingWith(ctx, s.interrupted)
	defer done()
	ctx, ended := s.counted(ctx)
	defer ended()
	return s.directRead(ctx, req)
}

// These give the parts of each request that its shortcut looks at.

func validateRequest(in message) *tfprotov6.ValidateResourceConfigRequest {
	return &tfprotov6.ValidateResourceConfigRequest{
		TypeName: in.typeName(), Config: in.value("config"),
		ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{
			WriteOnlyAttributesAllowed: in.clientAllows("write_only_attributes_allowed"),
		},
	}
}

func upgradeRequest(in message) *tfprotov6.UpgradeResourceStateRequest {
	return &tfprotov6.UpgradeResourceStateRequest{
		TypeName: in.typeName(), Version: in.get("version").Int(), RawState: &tfprotov6.RawState{JSON: in.part("raw_state").get("json").Bytes()},
	}
}

func readRequest(in message) *tfprotov6.ReadResourceRequest {
	return &tfprotov6.ReadResourceRequest{
		TypeName: in.typeName(), CurrentState: in.value("current_state"),
		CurrentIdentity: in.identity("current_identity"), Private: in.get("private").Bytes(),
		ClientCapabilities: &tfprotov6.ReadResourceClientCapabilities{DeferralAllowed: in.clientAllows("deferral_allowed")},
	}
}

func planRequest(in message) *tfprotov6.PlanResourceChangeRequest {
	return &tfprotov6.PlanResourceChangeRequest{
		TypeName: in.typeName(), Config: in.value("config"), PriorState: in.value("prior_state"),
		PriorIdentity: in.identity("prior_identity"), PriorPrivate: in.get("prior_private").Bytes(),
		ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{DeferralAllowed: in.clientAllows("deferral_allowed")},
	}
}

// message reaches a message of the protocol by the names of its fields, since the generated types are internal.
type message struct{ protoreflect.Message }

// newResponse returns the empty Response that is declared beside this Request.
func (m message) newResponse() message {
	kind, _ := protoregistry.GlobalTypes.FindMessageByName(m.Descriptor().FullName().Parent().Append("Response")) // Every call has one.
	return message{kind.New()}
}

func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

func (m message) get(name protoreflect.Name) protoreflect.Value { return m.Get(m.field(name)) }

// part reads as empty if it is absent.
func (m message) part(name protoreflect.Name) message { return message{m.get(name).Message()} }

func (m message) typeName() string { return m.get("type_name").String() }

func (m message) clientAllows(capability protoreflect.Name) bool {
	return m.part("client_capabilities").get(capability).Bool()
}

func (m message) value(name protoreflect.Name) *tfprotov6.DynamicValue {
	if part := m.part(name); part.IsValid() {
		return &tfprotov6.DynamicValue{MsgPack: part.get("msgpack").Bytes(), JSON: part.get("json").Bytes()}
	}
	return nil
}

func (m message) identity(name protoreflect.Name) *tfprotov6.ResourceIdentityData {
	if part := m.part(name); part.IsValid() {
		return &tfprotov6.ResourceIdentityData{IdentityData: part.value("identity_data")}
	}
	return nil
}

func (m message) newPart(name protoreflect.Name) message {
	return message{m.Mutable(m.field(name)).Message()}
}

func (m message) setBytes(name protoreflect.Name, content []byte) {
	m.Set(m.field(name), protoreflect.ValueOfBytes(content))
}

func (m message) setValue(name protoreflect.Name, value *tfprotov6.DynamicValue) {
	if value != nil {
		part := m.newPart(name)
		part.setBytes("msgpack", value.MsgPack)
		part.setBytes("json", value.JSON)
	}
}

func (m message) setIdentity(name protoreflect.Name, identity *tfprotov6.ResourceIdentityData) {
	if identity != nil {
		m.newPart(name).setValue("identity_data", identity.IdentityData)
	}
}
