package tfkit

// Takeover declares how an existing object comes under one resource. The resource's ImportState
// and MoveState read it, and so do the migrate command and the guide to moving.
type Takeover struct {
	TypeName string
	// ImportForms are the accepted import IDs, as lines of an error. Words in capitals are placeholders.
	ImportForms []string
	// Move has a blank From if hashicorp/tfe has no counterpart.
	Move    Move
	Absorbs []Absorbed
}

// Absorbed is a hashicorp/tfe resource whose settings are arguments of one of ours. It is forgotten, not moved.
type Absorbed struct {
	From string
	// Owner is its argument that names our resource's object.
	Owner string
	// Arguments keep their names.
	Arguments []string
	// Defaults replace those of our resource's Move. A Value of null means that we do the same as hashicorp/tfe.
	Defaults []Default
	// Lacks names its attributes for which there is nothing here.
	Lacks []string
	// Note is Markdown, in whole sentences.
	Note string
}
