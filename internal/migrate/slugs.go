package migrate

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	policySetFrom = "tfe_policy_set"
	slugArgument  = "slug"
)

// holdSlugs keeps the tfe_slug data sources that a policy set cannot be proven to take as hcptf_source.
// It returns whether the set's slug is one that moves.
func (p *pass) holdSlugs(set *declaration) (moves bool) {
	value := set.argument(slugArgument)
	given := p.followed[value.node]
	moves = given != nil && !given.unsure && set.leaves() &&
		!slices.ContainsFunc(given.all(), func(d *declaration) bool { return d.typeName != "tfe_slug" })
	if !moves {
		for _, d := range given.all() {
			p.hold(d, value.at(), "%s takes it whole here. Give the folder to source_dir of an hcptf_policy_set", set.address())
		}
	}
	return moves
}

// convertSlug gives a policy set the folder of its slug.
func (c *conversion) convertSlug(a *hclsyntax.Attribute, to string) {
	value, attribute := c.d.argument(a.Name), ".source_path"
	if c.holdSlugs(c.d) {
		attribute = ".source_dir"
	}
	folder := value.operand() + attribute
	if c.followed[value.node] == nil || c.d.module.canBe(value, "null") {
		folder = "try(" + folder + ", null)"
	}
	value.replace(folder)
	c.d.file.Replace(a.NameRange, to)
	c.write("follow_symlinks", "true")
}
