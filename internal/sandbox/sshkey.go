package sandbox

// sshKey keeps only its name: the API never returns the key, and runs do not use it.
type sshKey struct {
	record
	owned
	name string
}

type sshKeyInput struct {
	Name  field[string] `json:"name"`
	Value string        `json:"value"`
}

func (s *Server) sshKeyRoutes() {
	find := byID(s.sshKeys)
	s.route("GET organizations/{org}/ssh-keys", with(s.findOrganization, func(c *call, org *organization) (*reply, error) {
		return pagedExceptOnOTF(c, org.sshKeys, renderSSHKey)
	}), notOrgToken)
	s.route("POST organizations/{org}/ssh-keys", with(s.findOrganization, s.createSSHKey), notOrgToken)
	s.route("GET ssh-keys/{id}", show(find, renderSSHKey), notOrgToken)
	s.route("PATCH ssh-keys/{id}", with(find, updateSSHKey), notOrgToken)
	s.route("DELETE ssh-keys/{id}", with(find, s.deleteSSHKey), notOrgToken)
	s.route("PATCH workspaces/{id}/relationships/ssh-key", with(s.findWorkspace, s.assignSSHKey))
}

func (s *Server) createSSHKey(c *call, org *organization) (*reply, error) {
	data, err := decodeOne[sshKeyInput](c, "ssh-keys")
	in := data.Attributes
	if err = firstError(err, checkPresent("name", in.Name.value), checkPresent("value", in.Value)); err != nil {
		return nil, err
	}
	key := &sshKey{record: newRecord("sshkey"), owned: owned{org}, name: in.Name.value}
	s.sshKeys[key.id] = key
	org.sshKeys = append(org.sshKeys, key)
	return created(renderSSHKey(key)), nil
}

func updateSSHKey(c *call, key *sshKey) (*reply, error) {
	data, err := decodeOne[sshKeyInput](c, "ssh-keys", "")
	name := key.name
	data.Attributes.Name.update(&name)
	if err = firstError(err, checkPresent("name", name)); err != nil {
		return nil, err
	}
	key.name = name
	return one(renderSSHKey(key)), nil
}

func (s *Server) deleteSSHKey(_ *call, key *sshKey) (*reply, error) {
	for _, w := range key.org.workspaces {
		if w.sshKey == key {
			w.sshKey = nil
		}
	}
	delete(s.sshKeys, key.id)
	key.org.sshKeys = without(key.org.sshKeys, key)
	return noContent(), nil
}

func (s *Server) assignSSHKey(c *call, w *workspace) (*reply, error) {
	data, err := decodeOne[struct {
		ID field[string] `json:"id"`
	}](c, "workspaces")
	if err != nil {
		return nil, err
	}
	key := s.sshKeys[data.Attributes.ID.value]
	if data.Attributes.ID.given() && (key == nil || key.org != w.org) {
		return nil, errNotFound
	}
	w.sshKey = key
	return one(s.renderWorkspace(w)), nil
}

func renderSSHKey(key *sshKey) resource {
	return resource{ID: key.id, Type: "ssh-keys", Attributes: encode(map[string]string{"name": key.name}), Links: selfLink("/ssh-keys/" + key.id)}
}
