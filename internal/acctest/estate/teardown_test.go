package estate_test

var _ = register(domain{
	NotImportable: map[string]string{"hcptf_teardown": "it stands for a run that has yet to happen"},
})
