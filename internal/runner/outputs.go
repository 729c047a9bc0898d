package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Outputs are a workspace's outputs by name, with their types.
type Outputs struct {
	Plain map[string]cty.Value
	// Sensitive holds only the sensitive outputs that were asked for.
	Sensitive map[string]cty.Value
}

// Reveal chooses the sensitive outputs to fetch, by name. Nil fetches none.
type Reveal func(name string) bool

// RevealAll fetches every sensitive output.
func RevealAll(string) bool { return true }

// CurrentOutputs reads the outputs of a workspace's newest state.
func CurrentOutputs(ctx context.Context, client *api.Client, w api.Workspace, reveal Reveal) (Outputs, error) {
	listed, err := client.Outputs().Current(ctx, w)
	if err != nil {
		return Outputs{}, err
	}
	return decodeOutputs(ctx, client, listed, reveal, func() (api.StateVersion, error) { return client.StateVersions().Current(ctx, w) })
}

// RunOutputs reads the outputs as a successful run left them, whatever has run since. A plan-only run has none.
func RunOutputs(ctx context.Context, client *api.Client, result Result, reveal Reveal) (Outputs, error) {
	if result.PlanOnly {
		return Outputs{}, nil
	}
	if err := client.CheckRight(result.Workspace, api.ReadOutputs); err != nil {
		return Outputs{}, err
	}
	version, err := currentStateAfter(ctx, client, result)
	if errors.Is(err, api.ErrNotFound) || errors.Is(err, api.ErrForbidden) {
		return outputsWithoutState(ctx, client, result, reveal)
	}
	if err == nil && version.RunID != result.ID {
		version, err = stateAfter(ctx, client, result, version)
	}
	if err != nil || version.ID == "" {
		return Outputs{}, err
	}
	listed, err := client.Outputs().OfState(ctx, version)
	if err != nil {
		return Outputs{}, err
	}
	return decodeOutputs(ctx, client, listed, reveal, func() (api.StateVersion, error) { return version, nil })
}

// outputsWithoutState serves a workspace that has no state, and a token that may read only outputs.
func outputsWithoutState(ctx context.Context, client *api.Client, result Result, reveal Reveal) (Outputs, error) {
	w, err := client.Workspaces().Status(ctx, result.Workspace.ID)
	if err != nil {
		return Outputs{}, err
	}
	if w.CurrentStateVersionID != "" && w.CurrentRunID != result.ID {
		return Outputs{}, errors.New("another run has followed it, and the token may not read the workspace's state versions")
	}
	return CurrentOutputs(ctx, client, w, reveal)
}

// stateAfter finds the state that stood when the run ended. Its ID is blank if there was none.
func stateAfter(ctx context.Context, client *api.Client, result Result, current api.StateVersion) (api.StateVersion, error) {
	if result.Status == "applied" {
		if version, err := client.StateVersions().Applied(ctx, result.Apply); err != nil || version.ID != "" {
			return version, err
		}
	}
	if later, err := cameLater(ctx, client, current, result.Run); err != nil || !later {
		return current, err
	}
	for version, err := range client.StateVersions().List(ctx, result.Workspace) {
		if err != nil {
			return version, err
		}
		if later, err := cameLater(ctx, client, version, result.Run); err != nil || !later {
			return version, err
		}
	}
	return api.StateVersion{}, nil
}

func cameLater(ctx context.Context, client *api.Client, version api.StateVersion, run api.Run) (bool, error) {
	// The run's timestamps are rounded down to the second.
	if ended := run.Timestamps.Latest(); !ended.IsZero() && !version.CreatedAt.Before(ended.Add(time.Second)) {
		return true, nil
	}
	if version.RunID == "" || version.RunID == run.ID || version.CreatedAt.Before(run.CreatedAt) {
		return false, nil
	}
	// Runs apply in the order of their creation.
	writer, err := client.Runs().Get(ctx, version.RunID)
	return writer.CreatedAt.After(run.CreatedAt), err
}

func decodeOutputs(
	ctx context.Context, client *api.Client, listed []api.Output, reveal Reveal, state func() (api.StateVersion, error),
) (Outputs, error) {
	var wanted []api.Output
	for _, output := range listed {
		if output.Sensitive {
			if reveal == nil || !reveal(output.Name) {
				continue
			}
			revealed, err := client.Outputs().Get(ctx, output.ID)
			if err != nil {
				return Outputs{}, fmt.Errorf("reading the sensitive output %q: %w", output.Name, err)
			}
			output.Value = revealed.Value
		}
		wanted = append(wanted, output)
	}

	var stateTypes map[string]json.RawMessage
	if slices.ContainsFunc(wanted, needsType) {
		version, err := state()
		if err == nil {
			stateTypes, err = client.Outputs().Types(ctx, version)
		}
		// A token that may not read state gets the types that JSON implies; a passing fault must not change them.
		if api.IsUncertain(err) {
			return Outputs{}, err
		}
	}

	outputs := Outputs{Plain: map[string]cty.Value{}, Sensitive: map[string]cty.Value{}}
	for _, output := range wanted {
		if isAbsent(output.Type) {
			output.Type = stateTypes[output.Name]
		}
		value, ok := decodeValue(output.Value, output.Type)
		switch {
		case !ok:
			return Outputs{}, fmt.Errorf("the server's value of the output %q is not a Terraform value", output.Name)
		case output.Sensitive:
			outputs.Sensitive[output.Name] = value
		default:
			outputs.Plain[output.Name] = value
		}
	}
	return outputs, nil
}

func isAbsent(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }

// needsType reports whether JSON alone leaves the output's type open.
func needsType(output api.Output) bool {
	return isAbsent(output.Type) && (bytes.HasPrefix(output.Value, []byte("[")) || bytes.HasPrefix(output.Value, []byte("{")))
}

// decodeValue returns no error, since that could quote a sensitive value.
func decodeValue(value, typeJSON json.RawMessage) (cty.Value, bool) {
	if len(value) == 0 {
		value = json.RawMessage("null")
	}
	if kind, err := ctyjson.UnmarshalType(typeJSON); err == nil {
		if decoded, err := ctyjson.Unmarshal(value, kind); err == nil {
			return decoded, true
		}
	}
	var implied ctyjson.SimpleJSONValue
	err := implied.UnmarshalJSON(value)
	return implied.Value, err == nil
}
