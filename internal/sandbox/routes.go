package sandbox

import "net/http"

func (s *Server) registerRoutes() {
	s.mux = http.NewServeMux()
	s.route("GET /.well-known/terraform.json", discovery, public)
	s.route("GET ping", ping, public)
	s.organizationRoutes()
	s.projectRoutes()
	s.workspaceRoutes()
	s.lockRoutes()
	s.tagRoutes()
	s.variableRoutes()
	s.agentPoolRoutes()
	s.agentTokenRoutes()
	s.runTriggerRoutes()
	s.sshKeyRoutes()
	s.storageRoutes()
	s.configurationRoutes()
	s.runRoutes()
	s.runActionRoutes()
	s.commentRoutes()
	s.assessmentRoutes()
	s.phaseRoutes()
	s.gateRoutes()
	s.stateRoutes()
	s.outputRoutes()
	s.teamRoutes()
	s.membershipRoutes()
	s.grantRoutes()
	s.notificationRoutes()
	s.runTaskRoutes()
	s.variableSetRoutes()
}

func discovery(*call) (*reply, error) {
	const base = apiPrefix + "/"
	return rawReply(http.StatusOK, plainJSON, encode(links{"tfe.v2": base, "tfe.v2.1": base, "tfe.v2.2": base, "state.v2": base})), nil
}

func ping(c *call) (*reply, error) {
	if c.quirks.OTF && c.caller == nil {
		return nil, errUnauthorized
	}
	return noContent(), nil
}
