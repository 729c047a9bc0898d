package sandbox

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/dialect"
)

// The types of the public face, each described where it is defined.
type (
	Fault   = kernel.Fault
	Request = kernel.Request
	Pace    = kernel.Pace

	Quirks      = dialect.Quirks
	IncludeMode = dialect.IncludeMode
	IngressMode = dialect.IngressMode

	RunScript = engine.RunScript
	Changes   = engine.Changes
	Output    = engine.Output
)

// The ways of treating include=vars.
const (
	IncludeHonored   = dialect.IncludeHonored
	IncludeRefused   = dialect.IncludeRefused
	IncludeIgnored   = dialect.IncludeIgnored
	IncludeTruncated = dialect.IncludeTruncated
)

// The answers to a run that is created during ingress.
const (
	IngressStillProcessing = dialect.IngressStillProcessing
	IngressMissing         = dialect.IngressMissing
	IngressAcceptsRun      = dialect.IngressAcceptsRun
)
