package estate_test

var _ = register(domain{
	NewIDs: []string{"tfe_workspace_variable_set.shared", "tfe_project_variable_set.shared"},
	Listed: 3,
})
