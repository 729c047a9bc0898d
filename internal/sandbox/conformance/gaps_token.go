package conformance

var _ = registerGaps(gaps{
	amendments: []amendment{
		// go-tfe creates the tokens of teams and organizations with a blank type.
		allowValue("authentication-tokens", "", "type"),
	},
})
