package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// inputs are the variables that a new run of a workspace would get.
type inputs struct {
	variables []api.Variable
	// whole is false where the server does not tell what variable sets add.
	whole bool
	// hidden means that the token is known to have no right to any.
	hidden bool
}

func readInputs(ctx context.Context, client *api.Client, w api.Workspace) (inputs, error) {
	if client.CheckRight(w, api.ReadVariables) != nil {
		return inputs{hidden: true}, nil
	}
	variables, err := client.Variables().Effective(ctx, w.ID)
	if err != nil && !api.IsUnavailable(err) {
		return inputs{}, fmt.Errorf("reading its variables: %w", err)
	}
	return inputs{variables: variables, whole: err == nil}, nil
}

// orOwn falls back on the workspace's own variables. It stays empty for a token that may read none.
func (in inputs) orOwn(ctx context.Context, client *api.Client, workspaceID string) (inputs, bool, error) {
	if in.whole || in.hidden {
		return in, in.whole, nil
	}
	variables, err := api.Collect(client.Variables().List(ctx, api.InWorkspace(workspaceID)))
	if err != nil && !api.IsUnavailable(err) {
		return inputs{}, false, fmt.Errorf("reading its variables: %w", err)
	}
	return inputs{variables: variables}, err == nil, nil
}

// sum stands for all that the server fixes when a run is created. It is blank if that is not known.
func (in inputs) sum(w api.Workspace) string {
	var prints []string
	for _, variable := range in.variables {
		if variable.Sensitive && variable.VersionID == "" {
			return ""
		}
		prints = append(prints, printOf(variable))
	}
	if !in.whole {
		return ""
	}
	slices.Sort(prints)
	return shortHash(append(prints, w.TerraformVersion, w.WorkingDirectory, w.ExecutionMode, w.AgentPoolID, w.SSHKeyID)...)
}

// printOf changes with the variable's value. The ID salts it against those who may not read
// variables, and a secret is taken by its version.
func printOf(v api.Variable) string {
	value := v.Value
	if v.Sensitive {
		value = v.VersionID
	}
	return longHash(v.ID, v.Category, v.Key, strconv.FormatBool(v.HCL), value)
}

// terraformName is blank for a variable that sets no Terraform variable.
func terraformName(v api.Variable) string {
	if v.Category == "terraform" {
		return v.Key
	}
	if name, found := strings.CutPrefix(v.Key, "TF_VAR_"); found {
		return name
	}
	return ""
}

// find returns what sets the Terraform variable, where an environment variable counts least.
func (in inputs) find(name string) (found api.Variable, ok bool) {
	for _, variable := range in.variables {
		if terraformName(variable) == name && found.Category != "terraform" {
			found, ok = variable, true
		}
	}
	return found, ok
}

// meaningOf is the same for two ways to write one value, such as 3 and "3", which Terraform converts.
func meaningOf(text string, isHCL bool) string {
	value := cty.StringVal(text)
	if isHCL {
		expression, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
		if !diags.HasErrors() {
			value, diags = expression.Value(nil)
		}
		if diags.HasErrors() {
			return longHash("unread", text)
		}
	}
	value, _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) { // The callback never fails.
		if asText, err := convert.Convert(part, cty.String); err == nil && part.Type().IsPrimitiveType() {
			return asText, nil
		}
		return part, nil
	})
	return longHash(Literal(value))
}

func shortHash(parts ...string) string { return longHash(parts...)[:8] }

func longHash(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// meaning is that of the value which a run with those variables of its own gets. It is blank if
// there is none, and not known for a secret.
func (in inputs) meaning(name string, ofRun map[string]string) (_ string, known bool) {
	if literal, ok := ofRun[name]; ok {
		return meaningOf(literal, true), true
	}
	if variable, ok := in.find(name); ok {
		return meaningOf(variable.Value, variable.HCL), !variable.Sensitive
	}
	return "", true
}
