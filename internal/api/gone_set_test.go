package api

import "testing"

func TestGoneSetKeepsTypesApartAndForgetsWhatIsCreatedAgain(t *testing.T) {
	var c Client
	c.gone.add(InOrganization("ws-1"), "ws-1")
	if c.gone.has(InWorkspace("ws-1")) {
		t.Error("a workspace is taken as deleted because of an organization's name")
	}
	if !c.gone.has(InOrganization("ws-1")) || c.Doubt("ws-1") != "ws-1" {
		t.Error("the organization is not remembered with its doubt")
	}
	c.noteCreated("ws-1")
	if c.gone.has(InOrganization("ws-1")) {
		t.Error("an organization that was created again is still taken as deleted")
	}
}
