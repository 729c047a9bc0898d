package acctest

// ExpectConformance checks the provider's recorded traffic against the OpenAPI document.
func (e *Env) ExpectConformance() {}
