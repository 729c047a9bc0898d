package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
)

// Output is an output of a workspace's root module.
type Output struct {
	ID        string `json:"-"`
	Name      string `json:"name"`
	Sensitive bool   `json:"sensitive"`
	// Value is JSON. A workspace's list leaves it null for a sensitive output.
	Value json.RawMessage `json:"value"`
	// Type is a Terraform type in JSON. Older state and some servers lack it.
	Type json.RawMessage `json:"detailed-type"`
}

func newOutput(data object[Output]) Output {
	output := data.Attributes
	output.ID = data.ID
	return output
}

// outputs returns nil unless the reply held every output that it refers to, and its type.
func (index included) outputs(related relationship) (outputs []Output) {
	for _, reference := range related.many() {
		output := Output{ID: reference.ID}
		if json.Unmarshal(index[reference].Attributes, &output) != nil || len(output.Type) == 0 {
			return nil
		}
		outputs = append(outputs, output)
	}
	return outputs
}

// Outputs holds the calls for the outputs of states.
// They use our own documents: go-tfe rounds large numbers.
type Outputs struct{ client *Client }

// Outputs returns those calls.
func (c *Client) Outputs() Outputs { return Outputs{c} }

// Get reads one output, with its value even if that is sensitive.
func (ns Outputs) Get(ctx context.Context, id string) (Output, error) {
	got, err := getObject[Output](ctx, ns.client, route("state-version-outputs", id), nil)
	return newOutput(got.Data), err
}

// OfState lists the outputs of one state, once the server has processed it.
func (ns Outputs) OfState(ctx context.Context, version StateVersion) ([]Output, error) {
	if version.outputs != nil {
		return version.outputs, nil
	}
	if err := ns.client.StateVersions().awaitProcessed(ctx, version); err != nil {
		return nil, err
	}
	return Collect(objects(ctx, ns.client, route("state-versions", version.ID, "outputs"), nil, newOutput))
}

// Current lists the outputs of a workspace's newest state, once the server has processed
// it. A workspace without state has none. This needs no permission to read the state itself.
func (ns Outputs) Current(ctx context.Context, w Workspace) ([]Output, error) {
	outputs, err := ns.listCurrent(ctx, w)
	if err != nil || len(outputs) > 0 {
		return outputs, err
	}
	// Older servers answer an empty list instead of 503 while they process a state.
	version, err := ns.client.StateVersions().Current(ctx, w)
	if IsUnavailable(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := ns.client.StateVersions().awaitProcessed(ctx, version); err != nil {
		return nil, err
	}
	return ns.listCurrent(ctx, w)
}

func (ns Outputs) listCurrent(ctx context.Context, w Workspace) (outputs []Output, err error) {
	err = ns.client.retryWhile(ctx, func(err error) bool { return StatusOf(err) == http.StatusServiceUnavailable }, func() error {
		outputs, err = Collect(objects(ctx, ns.client, route("workspaces", w.ID, "current-state-version-outputs"), nil, newOutput))
		return err
	})
	if errors.Is(err, ErrNotFound) && w.CurrentStateVersionID == "" {
		return nil, nil
	}
	return outputs, err
}

// Types reads the types of outputs from the state itself, for servers that do not report them.
func (ns Outputs) Types(ctx context.Context, version StateVersion) (map[string]json.RawMessage, error) {
	content, err := ns.client.Storage().DownloadState(ctx, version.DownloadURL)
	if err != nil {
		return nil, err
	}
	var state struct {
		Outputs map[string]struct{ Type json.RawMessage }
	}
	_ = json.Unmarshal(content, &state) // Encrypted state tells no types.
	types := map[string]json.RawMessage{}
	for name, output := range state.Outputs {
		types[name] = output.Type
	}
	return types, nil
}
