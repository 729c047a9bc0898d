// Package sshkey serves SSH keys.
package sshkey

import (
	"maps"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// sshKey keeps only its name: the API never returns the key, and runs do not use it.
type sshKey struct {
	kernel.Record
	core.Owned
	name string
}

type sshKeyInput struct {
	Name  jsonapi.Field[string] `json:"name"`
	Value string                `json:"value"`
}

type sshKeys struct {
	*core.Service
	table    kernel.Table[sshKey]
	inOrg    *kernel.Index[*core.Organization, sshKey]
	assigned map[*core.Workspace]*sshKey
}

// Register adds SSH keys and their assignment to workspaces.
func Register(base *core.Service) {
	s := &sshKeys{Service: base, assigned: map[*core.Workspace]*sshKey{}}
	s.inOrg = kernel.Children(&s.Organizations, &s.table, (*sshKey).Organization)
	s.table.OnDelete(func(key *sshKey) {
		maps.DeleteFunc(s.assigned, func(_ *core.Workspace, assigned *sshKey) bool { return assigned == key })
	})
	s.Workspaces.OnDelete(func(w *core.Workspace) { delete(s.assigned, w) })
	s.Workspaces.OnLink(func(w *core.Workspace, rels jsonapi.Relationships) {
		if key := s.assigned[w]; key != nil {
			rels["ssh-key"] = jsonapi.ToOne("ssh-keys", key.ID)
		}
	})

	find := kernel.ByID(&s.table)
	s.Route("GET organizations/{org}/ssh-keys", rights.Member, kernel.With(s.FindOrganization, s.listSSHKeys), kernel.NotOrgToken)
	s.Route("POST organizations/{org}/ssh-keys", rights.ManageVCS, kernel.With(s.FindOrganization, s.createSSHKey), kernel.NotOrgToken)
	s.Route("GET ssh-keys/{id}", rights.Member, kernel.With(find, s.readSSHKey), kernel.NotOrgToken)
	s.Route("PATCH ssh-keys/{id}", rights.ManageVCS, kernel.With(find, updateSSHKey), kernel.NotOrgToken)
	s.Route("DELETE ssh-keys/{id}", rights.ManageVCS, kernel.With(find, s.table.ServeDelete), kernel.NotOrgToken)
	s.Route("PATCH workspaces/{id}/relationships/ssh-key", rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.assignSSHKey))
}

// checkReader lets in a workspace's admin too, who needs to see the keys to assign one.
func (s *sshKeys) checkReader(c *kernel.Call, org *core.Organization) error {
	if s.AdministersAWorkspace(c, org) {
		return nil
	}
	return c.Demand(rights.ManageVCS, org)
}

func (s *sshKeys) listSSHKeys(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	if err := s.checkReader(c, org); err != nil {
		return nil, err
	}
	if s.Dialect.WholeLists {
		return jsonapi.Unpaged(s.inOrg.Of(org), renderSSHKey), nil
	}
	return kernel.PagedOnRequest(c, s.inOrg.Of(org), renderSSHKey)
}

func (s *sshKeys) readSSHKey(c *kernel.Call, key *sshKey) (*jsonapi.Reply, error) {
	return jsonapi.One(renderSSHKey(key)), s.checkReader(c, key.Org)
}

func (s *sshKeys) createSSHKey(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[sshKeyInput](c, "ssh-keys")
	in := data.Attributes
	if err = jsonapi.FirstError(err, jsonapi.CheckPresent("name", in.Name.Value), jsonapi.CheckPresent("value", in.Value)); err != nil {
		return nil, err
	}
	key := &sshKey{Record: kernel.NewRecord("sshkey"), Owned: core.Owned{Org: org}, name: in.Name.Value}
	s.table.Add(key)
	return jsonapi.Created(renderSSHKey(key)), nil
}

func updateSSHKey(c *kernel.Call, key *sshKey) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[sshKeyInput](c, "ssh-keys", "")
	name := key.name
	data.Attributes.Name.Update(&name)
	if err = jsonapi.FirstError(err, jsonapi.CheckPresent("name", name)); err != nil {
		return nil, err
	}
	key.name = name
	return jsonapi.One(renderSSHKey(key)), nil
}

func (s *sshKeys) assignSSHKey(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		ID jsonapi.Field[string] `json:"id"`
	}](c, "workspaces")
	if err != nil {
		return nil, err
	}
	key := s.table.Get(data.Attributes.ID.Value)
	if data.Attributes.ID.Given() && (key == nil || key.Org != w.Org) {
		return nil, jsonapi.ErrNotFound
	}
	s.assigned[w] = key
	return jsonapi.One(s.RenderWorkspace(w)), nil
}

func renderSSHKey(key *sshKey) jsonapi.Resource {
	return jsonapi.Resource{
		ID: key.ID, Type: "ssh-keys", Attributes: jsonapi.Encode(map[string]string{"name": key.name}),
		Links: jsonapi.SelfLink("/ssh-keys/" + key.ID),
	}
}
