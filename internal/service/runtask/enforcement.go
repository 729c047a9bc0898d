package runtask

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const stagesDescription = "When to call the task, in any order: `pre_plan`, `post_plan`, `pre_apply`, `post_apply`."

func stagesValidators() []validator.List {
	return append(tfkit.ListOf(stringvalidator.OneOf("pre_plan", "post_plan", "pre_apply", "post_apply")),
		listvalidator.SizeAtLeast(1), listvalidator.UniqueValues())
}

func enforcementLevel() schema.StringAttribute {
	return tfkit.RequiredString("What a failure of the task does: `advisory` warns, and `mandatory` stops the run.",
		stringvalidator.OneOf("advisory", "mandatory"))
}
