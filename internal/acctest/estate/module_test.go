package estate_test

var _ = register(domain{
	NotImportable: map[string]string{"hcptf_module": "its source and inputs are only in the configuration"},
})
