package kernel

// ViewerIsServiceAccount reports whether the caller who is being answered holds a token that is no person's.
func (k *Kernel) ViewerIsServiceAccount() bool { return k.viewer != nil && k.viewer.Kind != ByUser }
