package terraform.small_fleet

import rego.v1

kept := [change |
	some change in input.plan.resource_changes
	change.change.after != null
]

deny contains "a workspace may have at most 10 resources" if count(kept) > 10
