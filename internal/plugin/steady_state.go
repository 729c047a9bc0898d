package plugin

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"
)

// currentState opens state that has this release's attributes, no more and no fewer. All that it needs is another encoding.
func (s *server) currentState(req *tfprotov6.UpgradeResourceStateRequest) *tfprotov6.UpgradeResourceStateResponse {
	r, ok := s.steady[req.TypeName]
	if !ok || req.Version != r.schema.Version || req.RawState == nil {
		return nil
	}
	stored := make(map[string]json.RawMessage, len(r.names))
	if json.Unmarshal(req.RawState.JSON, &stored) != nil || len(stored) != len(r.names) {
		return nil
	}
	packed := bytes.NewBuffer(make([]byte, 0, len(req.RawState.JSON)))
	encoder := msgpack.NewEncoder(packed)
	if encoder.EncodeMapLen(len(r.names)) != nil {
		return nil
	}
	for _, name := range r.names {
		value, ok := stored[name]
		if !ok || encoder.EncodeString(name) != nil || repack(encoder, r.attributeTypes[name], value) != nil {
			return nil
		}
	}
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{MsgPack: packed.Bytes()}}
}

// repack writes one JSON value as MessagePack. The plainest values, which are most, skip the library and its decoder for each.
func repack(to *msgpack.Encoder, kind tftypes.Type, value json.RawMessage) error {
	switch {
	case string(value) == "null":
		return to.EncodeNil()
	case (string(value) == "true" || string(value) == "false") && kind.Is(tftypes.Bool):
		return to.EncodeBool(string(value) == "true")
	case value[0] == '"' && !bytes.ContainsRune(value, '\\') && utf8.Valid(value) && kind.Is(tftypes.String):
		return to.EncodeString(string(value[1 : len(value)-1]))
	}
	decoded, err := tfprotov6.RawState{JSON: value}.Unmarshal(kind)
	if err != nil {
		return err
	}
	encoded, err := tfprotov6.NewDynamicValue(kind, decoded)
	if err != nil {
		return err
	}
	return to.Encode(msgpack.RawMessage(encoded.MsgPack))
}
