package terraform

import rego.v1

deny contains message if {
	some change in input.plan.resource_changes
	"delete" in change.change.actions
	message := sprintf("%s would be deleted", [change.address])
}
