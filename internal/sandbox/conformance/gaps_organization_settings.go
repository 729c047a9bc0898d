package conformance

var _ = registerGaps(gaps{
	// A setting that go-tfe sends and reads.
	amendments: []amendment{allowMembers("organizations", "attributes", "enforce-hyok")},
})
