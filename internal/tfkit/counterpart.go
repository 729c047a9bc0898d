package tfkit

// Kind is the keyword of the block that declares something.
type Kind string

// The kinds of block that have counterparts.
const (
	KindResource  Kind = "resource"
	KindData      Kind = "data"
	KindEphemeral Kind = "ephemeral"
)

// Counterpart says how one of our types is written and read in place of hashicorp/tfe's.
// The migrate command and the guide to moving both read it. A resource declares it in its Move.
type Counterpart struct {
	Kind           Kind
	From, TypeName string
	// Blocks names the blocks and lists of hashicorp/tfe that are nested attributes here.
	Blocks   []string
	Renames  []Rename
	Defaults []Default
	// Lacks names the arguments and attributes for which there is nothing here.
	Lacks []string
	// Unordered names the lists of hashicorp/tfe that are sets here.
	Unordered []string
}

// Rename is an argument or attribute of hashicorp/tfe that is written otherwise here.
type Rename struct {
	// From has a dot for an argument within a block. To is blank if only Note can say what to write.
	From, To string
	// FromValue and ToValue are JSON. If set, From is a switch, and they say what one of its positions means.
	FromValue, ToValue string
	// Otherwise is the value of To for the other position.
	Otherwise string
	// ReadAs is the attribute that holds what From did.
	ReadAs string
	// Carried makes the move set ToValue where state has FromValue. Otherwise Read or the next apply sets To.
	Carried bool
	// Note is Markdown, in whole sentences.
	Note string
}

// Default is what hashicorp/tfe does with an unset argument, where we do something else.
type Default struct {
	// Argument has a dot for an argument within a block, and then counts only where the block is written.
	Argument string
	// Value is the JSON that has the same effect here. Blank means that the server's value is kept.
	Value string
	// Unless names the arguments that make the default moot.
	Unless []string
	// When and Is, if set, confine the default to configurations that give one argument that JSON value.
	When, Is string
}

// KeptOnServer declares arguments that hashicorp/tfe leaves alone while they are unset.
func KeptOnServer(arguments ...string) []Default {
	defaults := make([]Default, len(arguments))
	for i, argument := range arguments {
		defaults[i].Argument = argument
	}
	return defaults
}

// SameData declares a data source that differs from hashicorp/tfe's only by the provider's name, and any defaults.
func SameData(name string, defaults ...Default) Counterpart {
	return Counterpart{Kind: KindData, From: "tfe_" + name, TypeName: "hcptf_" + name, Defaults: defaults}
}

// Counterpart is the part of the takeover that concerns configuration.
func (t Takeover) Counterpart() Counterpart {
	m := t.Move
	return Counterpart{
		Kind: KindResource, From: m.From, TypeName: t.TypeName, Blocks: m.Blocks, Renames: m.Renames, Defaults: m.Defaults, Lacks: m.Lacks,
	}
}
