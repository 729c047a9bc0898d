package api

import "fmt"

// WorkspacePermissions is what a reply says that the token may do. Each is nil where the server does not say.
type WorkspacePermissions struct {
	// CanForceDelete is absent on a server without safe deletion.
	CanForceDelete   *bool `json:"can-force-delete"`
	CanUpdate        *bool `json:"can-update"`
	CanReadVariables *bool `json:"can-read-variable"`
	CanReadState     *bool `json:"can-read-state-versions"`
	CanReadOutputs   *bool `json:"can-read-state-outputs"`
}

// Right is something that a token may lack on a workspace, worded to follow "may not".
type Right string

// The rights without which some calls are left out.
const (
	ReadVariables Right = "read the variables of"
	ReadState     Right = "read the state of"
	ReadOutputs   Right = "read the outputs of"
	Administer    Right = "administer"
)

// CheckRight returns an ErrNotFound, as the server would, if the workspace's reply said that the token lacks a right.
// That spares a request which would only be refused. What a run's own token may read follows other rules.
func (c *Client) CheckRight(w Workspace, right Right) error {
	p := w.Permissions
	held := map[Right]*bool{
		ReadVariables: p.CanReadVariables, ReadState: p.CanReadState, ReadOutputs: p.CanReadOutputs, Administer: p.CanUpdate,
	}[right]
	if held == nil || *held || c.hasRunToken() {
		return nil
	}
	return &Error{Kind: ErrNotFound, Reason: fmt.Sprintf("this token may not %s workspace %q", right, w.Name)}
}

func (c *Client) hasRunToken() bool {
	conn := c.connected.Load()
	return conn != nil && conn.credential.isRunToken()
}
