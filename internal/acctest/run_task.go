package acctest

// CreateRunTask makes a run task that calls a Receiver, and returns its ID. It needs the sandbox.
func (a *API) CreateRunTask(name string) string {
	a.env.T.Helper()
	return a.Create(a.In("tasks"), "tasks", JSON(Object{"name": name, "category": "task", "url": a.env.Receiver(nil)})).ID()
}
