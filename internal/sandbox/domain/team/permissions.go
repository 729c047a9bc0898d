package team

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const customAccess = "custom"

// permission is one setting of a team's access. Its values are words; "true" and "false" travel as booleans.
type permission struct {
	// group is the nested object that holds the setting, if there is one.
	group, name string
	// choices starts with the default of custom access.
	choices string
	// implied holds the value for each fixed level, in the model's order.
	implied string
}

// accessModel describes access to one kind of target.
type accessModel struct {
	kind, idPrefix     string
	target, targetKind string
	levels             []string
	permissions        []permission
	// These rights on the target show the grants of the caller's own teams, show them all, and change them.
	toRead, toReadAll, toManage rights.Set
}

var workspaceAccess = &accessModel{
	kind: "team-workspaces", idPrefix: "tws", target: "workspace", targetKind: "workspaces",
	toRead: rights.ReadRuns, toReadAll: rights.AdminWorkspace, toManage: rights.AdminWorkspace,
	levels: []string{"read", "plan", "write", "admin"},
	permissions: []permission{
		{"", "runs", "read plan apply", "read plan apply apply"},
		{"", "variables", "none read write", "read read write write"},
		{"", "state-versions", "none read-outputs read write", "read read write write"},
		{"", "sentinel-mocks", "none read", "none none read read"},
		{"", "workspace-locking", "false true", "false false true true"},
		{"", "run-tasks", "false true", "false false false true"},
		{"", "policy-overrides", "false true", "false false false false"},
	},
}

var projectAccess = &accessModel{
	kind: "team-projects", idPrefix: "tprj", target: "project", targetKind: "projects",
	toRead: rights.ReadProject, toReadAll: rights.ReadProjectTeams, toManage: rights.ManageProjectTeams,
	levels: []string{"read", "write", "maintain", "admin"},
	permissions: []permission{
		{"project-access", "settings", "read update delete", "read read read delete"},
		{"project-access", "teams", "none read manage", "none none none manage"},
		{"project-access", "variable-sets", "none read write", "none read write write"},
		{"workspace-access", "runs", "read plan apply", "read apply apply apply"},
		{"workspace-access", "variables", "none read write", "read write write write"},
		{"workspace-access", "state-versions", "none read-outputs read write", "read write write write"},
		{"workspace-access", "sentinel-mocks", "none read", "none read read read"},
		{"workspace-access", "locking", "false true", "false true true true"},
		{"workspace-access", "create", "false true", "false false true true"},
		{"workspace-access", "delete", "false true", "false false true true"},
		{"workspace-access", "run-tasks", "false true", "false false true true"},
		{"workspace-access", "move", "false true", "false false false true"},
		{"workspace-access", "policy-overrides", "false true", "false false false false"},
	},
}

type attributeMap map[string]json.RawMessage

// access is a level and a value for each of its model's permissions.
type access struct {
	level  string
	values []string
}

func encodeWord(word string) json.RawMessage {
	if word == "true" || word == "false" {
		return json.RawMessage(word)
	}
	return jsonapi.Encode(word)
}

func (p permission) sentIn(in attributeMap) (json.RawMessage, error) {
	if p.group == "" {
		return in[p.name], nil
	}
	var nested attributeMap
	if !jsonapi.IsNull(in[p.group]) && json.Unmarshal(in[p.group], &nested) != nil {
		return nil, jsonapi.Invalid(p.group, jsonapi.SentenceName(p.group)+" must be an object")
	}
	return nested[p.name], nil
}

// change applies a request. Moving from a fixed level to custom keeps the implied values that the request omits.
func (m *accessModel) change(current access, in attributeMap) (access, error) {
	next := access{level: current.level}
	if !jsonapi.IsNull(in["access"]) && json.Unmarshal(in["access"], &next.level) != nil {
		next.level = ""
	}
	if err := jsonapi.CheckOneOf("access", next.level, slices.Concat(m.levels, []string{customAccess})...); err != nil {
		return current, err
	}
	for i, p := range m.permissions {
		sent, err := p.sentIn(in)
		choices := strings.Fields(p.choices)
		choice := slices.IndexFunc(choices, func(word string) bool { return string(encodeWord(word)) == string(sent) })
		value := choices[0]
		switch {
		case err != nil:
			return current, err
		case next.level != customAccess && !jsonapi.IsNull(sent):
			return current, jsonapi.Invalid(p.name, fmt.Sprintf(
				"%s is read-only when access level is '%s'; use the 'custom' access level to set this attribute.",
				jsonapi.SentenceName(p.name), next.level))
		case next.level != customAccess:
			value = strings.Fields(p.implied)[slices.Index(m.levels, next.level)]
		case choice >= 0:
			value = choices[choice]
		case !jsonapi.IsNull(sent):
			return current, jsonapi.Invalid(p.name, jsonapi.SentenceName(p.name)+" is not included in the list")
		case current.values != nil:
			value = current.values[i]
		}
		next.values = append(next.values, value)
	}
	return next, nil
}

func (m *accessModel) render(a access) json.RawMessage {
	top := attributeMap{"access": jsonapi.Encode(a.level)}
	groups := map[string]attributeMap{"": top}
	for i, p := range m.permissions {
		if groups[p.group] == nil {
			groups[p.group] = attributeMap{}
		}
		groups[p.group][p.name] = encodeWord(a.values[i])
	}
	for name, group := range groups {
		if name != "" {
			top[name] = jsonapi.Encode(group)
		}
	}
	return jsonapi.Encode(top)
}
