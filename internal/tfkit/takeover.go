package tfkit

// Takeover declares how an existing object comes under one resource. The resource's ImportState
// and MoveState read it, and so does the guide to moving.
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
	// Arguments keep their names.
	Arguments []string
	// Note is Markdown, in whole sentences.
	Note string
}

// Rename is an argument of a hashicorp/tfe resource that is written otherwise here.
type Rename struct {
	// From has a dot for an argument within a block. To is blank if only Note can say what to write.
	From, To string
	// FromValue and ToValue are JSON. If set, they confine the rename to that one value.
	FromValue, ToValue string
	// Carried makes the move set ToValue where state has FromValue. Otherwise Read or the next apply sets To.
	Carried bool
	// Note is Markdown, in whole sentences.
	Note string
}
