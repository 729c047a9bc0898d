package engine

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsimple"
)

// The policy frameworks.
const (
	OPA      = "opa"
	Sentinel = "sentinel"
)

// The enforcement levels.
const (
	Advisory      = "advisory"
	Mandatory     = "mandatory"
	SoftMandatory = "soft-mandatory"
	HardMandatory = "hard-mandatory"
)

// EnforcementLevels lists those of each framework.
var EnforcementLevels = map[string][]string{OPA: {Advisory, Mandatory}, Sentinel: {Advisory, SoftMandatory, HardMandatory}}

// The statuses of a policy's outcome.
const (
	PolicyPassed  = "passed"
	PolicyFailed  = "failed"
	PolicyErrored = "errored"
	// PolicyNotEvaluated is the sandbox's own, for Sentinel.
	PolicyNotEvaluated = "not_evaluated"
)

// MaxPolicyBytes bounds the text of one policy.
const MaxPolicyBytes = 10 << 20

// Policy is one rule of a set.
type Policy struct{ Name, Description, Enforcement, Query string }

// PolicyOutcome is how a plan fared against a policy.
type PolicyOutcome struct {
	Policy
	Status string
	// Problem says why the policy errored.
	Problem string
}

// PolicyCode is the content of a policy set.
type PolicyCode struct {
	Policies []Policy
	// Modules holds Rego by path.
	Modules map[string][]byte
}

var policyManifests = map[string][]string{OPA: {"policies.hcl", "policies.json"}, Sentinel: {"sentinel.hcl", "sentinel.json"}}

// ReadPolicyCode reads the tar.gz of a versioned policy set.
func ReadPolicyCode(kind string, archive []byte) (PolicyCode, error) {
	code, names, manifests := PolicyCode{Modules: map[string][]byte{}}, policyManifests[kind], map[string][]byte{}
	err := walkArchive(archive, func(header *tar.Header, content io.Reader) (err error) {
		name := path.Clean(header.Name)
		switch isManifest := slices.Contains(names, name); {
		case header.Typeflag != tar.TypeReg || !isManifest && path.Ext(name) != ".rego":
		case header.Size > MaxPolicyBytes:
			err = fmt.Errorf("%s is larger than 10 MB", name)
		case isManifest:
			manifests[name], err = io.ReadAll(content)
		default:
			code.Modules[name], err = io.ReadAll(content)
		}
		return err
	})
	if err != nil {
		return code, err
	}
	for _, name := range names {
		if manifest, ok := manifests[name]; ok {
			code.Policies, err = readManifest(kind, name, manifest)
			return code, err
		}
	}
	return code, fmt.Errorf("the policy set has neither %s nor %s at its root", names[0], names[1])
}

func readManifest(kind, name string, content []byte) (policies []Policy, err error) {
	var manifest struct {
		Policies []struct {
			Name        string   `hcl:"name,label"`
			Query       string   `hcl:"query,optional"`
			Enforcement string   `hcl:"enforcement_level,optional"`
			Description string   `hcl:"description,optional"`
			Rest        hcl.Body `hcl:",remain"`
		} `hcl:"policy,block"`
		Rest hcl.Body `hcl:",remain"`
	}
	if err := hclsimple.Decode(name, content, nil, &manifest); err != nil {
		return nil, err
	}
	for _, block := range manifest.Policies {
		p := Policy{Name: block.Name, Description: block.Description, Enforcement: cmp.Or(block.Enforcement, Advisory), Query: block.Query}
		if !slices.Contains(EnforcementLevels[kind], p.Enforcement) {
			err = errors.Join(err, fmt.Errorf("%s: the policy %q has the unknown enforcement level %q", name, p.Name, p.Enforcement))
		}
		if kind == OPA && p.Query == "" {
			err = errors.Join(err, fmt.Errorf("%s: the policy %q has no query", name, p.Name))
		}
		policies = append(policies, p)
	}
	return policies, err
}
