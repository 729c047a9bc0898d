package dialect

import (
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

var otf = Dialect{
	Headers: map[string]string{"TFP-API-Version": "2.5"},
	routes:  otfRoutes,
	refusal: otfRefusal,

	PingNeedsToken:         true,
	NoRateLimits:           true,
	WholeLists:             true,
	NoPageLinks:            true,
	IgnoresFilters:         true,
	IgnoresUnknownIncludes: true,
	FewIncludes:            true,
	DirectDownloads:        true,

	NoProjects:                true,
	ListsMissingOrganization:  true,
	CaseSensitiveNames:        true,
	LongWorkspaceNames:        true,
	DropsWorkspaceFields:      true,
	SparseWorkspaces:          true,
	NoForceDeletePermission:   true,
	CopiesExecution:           true,
	ExactVersionsOnly:         true,
	DerivesFileTriggers:       true,
	RefusesNeedlessDisconnect: true,
	BareLockConflict:          true,
	UncheckedTags:             true,

	UncheckedVariableKeys:     true,
	FreezesSensitiveVariables: true,
	BlankSensitiveValues:      true,
	VariableDeleteAnswersOK:   true,
	NoPrioritySets:            true,

	PlainPoolScope:        true,
	PoolScopeOnlyOnCreate: true,
	SparseAgentTokens:     true,
	UncheckedRunTriggers:  true,
	SparseRunTriggers:     true,
	NamesTriggerAsSource:  true,

	OldestConfigurationFirst:    true,
	StampsQueuedConfiguration:   true,
	NoProvisionalConfigurations: true,
	CurrentOnlyOnceUploaded:     true,
	NeverAutoQueues:             true,

	UncheckedRuns:           true,
	DropsRunOptions:         true,
	ForgetsRunMessage:       true,
	RunsNewestConfiguration: true,
	ListsPlanOnlyRuns:       true,
	SparseRuns:              true,
	PhaseIDsFollowRun:       true,
	PlainLogs:               true,
	LogsExitStatus:          true,
	NoEmptyApply:            true,
	SkipsConfirmedStatus:    true,
	HidesConfirmAfterCost:   true,
	CancelsAnyRun:           true,
	EarlyForceCancelFlag:    true,
	ForceCanceledStatus:     true,

	ProcessesStateAtOnce:    true,
	RelativeStateURL:        true,
	SparseState:             true,
	RevealsWorkspaceOutputs: true,
}

// otfStatuses holds the status that OTF gives to each kind of problem.
var otfStatuses = map[jsonapi.Kind]int{
	jsonapi.KindDenied:        http.StatusForbidden,
	jsonapi.KindBadRequest:    http.StatusInternalServerError,
	jsonapi.KindInvalid:       http.StatusInternalServerError,
	jsonapi.KindNameTaken:     http.StatusConflict,
	jsonapi.KindSelfReference: http.StatusUnprocessableEntity,
	jsonapi.KindBadTransition: http.StatusInternalServerError,
}

func otfRefusal(p *jsonapi.Problem, pathID string) *jsonapi.Reply {
	switch {
	case p.Kind == jsonapi.KindNoRoute:
		return jsonapi.RawReply(http.StatusNotFound, jsonapi.PlainText, []byte("404 page not found\n"))
	case p == jsonapi.ErrUnauthorized:
		return jsonapi.RawReply(http.StatusUnauthorized, jsonapi.PlainText, []byte("no authentication token found\n"))
	case p == jsonapi.ErrNotFound && pathID != "" && !strings.Contains(pathID, "-"):
		return jsonapi.StatusProblem(http.StatusInternalServerError, "malformed ID").Reply()
	case otfStatuses[p.Kind] != 0:
		return jsonapi.StatusProblem(otfStatuses[p.Kind], p.Detail).Reply()
	}
	return nil
}

// otfRoutes holds the methods that OTF serves on each path. It lacks every other route, so a new type needs no line unless OTF has it.
var otfRoutes = map[string]string{
	"account/details":                                   "GET",
	"agent-pools/{id}":                                  "GET PATCH DELETE",
	"agent-pools/{id}/authentication-tokens":            "GET POST",
	"applies/{id}":                                      "GET",
	"authentication-tokens/{id}":                        "GET DELETE",
	"configuration-versions/{id}":                       "GET",
	"configuration-versions/{id}/download":              "GET",
	"configuration-versions/{id}/ingress-attributes":    "GET",
	"notification-configurations/{id}":                  "GET PATCH DELETE",
	"notification-configurations/{id}/actions/verify":   "POST",
	"organization-memberships/{id}":                     "GET DELETE",
	"organizations":                                     "GET POST",
	"oauth-clients/{id}":                                "GET DELETE",
	"organizations/{org}":                               "GET PATCH DELETE",
	"organizations/{org}/authentication-token":          "GET POST DELETE",
	"organizations/{org}/oauth-clients":                 "GET POST",
	"organizations/{org}/agent-pools":                   "GET POST",
	"organizations/{org}/entitlement-set":               "GET",
	"organizations/{org}/organization-memberships":      "POST",
	"organizations/{org}/runs/queue":                    "GET",
	"organizations/{org}/ssh-keys":                      "GET POST",
	"organizations/{org}/teams":                         "GET POST",
	"organizations/{org}/varsets":                       "GET POST",
	"organizations/{org}/workspaces":                    "GET POST",
	"organizations/{org}/workspaces/{name}":             "GET PATCH DELETE",
	"plans/{id}":                                        "GET",
	"plans/{id}/json-output":                            "GET",
	"run-triggers/{id}":                                 "GET DELETE",
	"runs":                                              "POST",
	"runs/{id}":                                         "GET",
	"runs/{id}/actions/apply":                           "POST",
	"runs/{id}/actions/cancel":                          "POST",
	"runs/{id}/actions/discard":                         "POST",
	"runs/{id}/actions/force-cancel":                    "POST",
	"runs/{id}/configuration-version":                   "GET",
	"runs/{id}/run-events":                              "GET",
	"ssh-keys/{id}":                                     "GET PATCH DELETE",
	"state-version-outputs/{id}":                        "GET",
	"state-versions":                                    "GET",
	"state-versions/{id}":                               "GET",
	"state-versions/{id}/outputs":                       "GET",
	"teams/{id}":                                        "GET PATCH DELETE",
	"teams/{id}/relationships/organization-memberships": "POST DELETE",
	"teams/{id}/authentication-token":                   "GET POST DELETE",
	"teams/{id}/relationships/users":                    "POST DELETE",
	"users/{id}":                                        "GET",
	"varsets/{id}":                                      "GET PATCH DELETE",
	"varsets/{id}/relationships/vars":                   "GET POST",
	"varsets/{id}/relationships/vars/{var}":             "GET PATCH DELETE",
	"varsets/{id}/relationships/workspaces":             "POST DELETE",
	"workspaces/{id}":                                   "GET PATCH DELETE",
	"workspaces/{id}/actions/force-unlock":              "POST",
	"workspaces/{id}/actions/lock":                      "POST",
	"workspaces/{id}/actions/unlock":                    "POST",
	"workspaces/{id}/configuration-versions":            "POST GET",
	"workspaces/{id}/current-state-version":             "GET",
	"workspaces/{id}/current-state-version-outputs":     "GET",
	"workspaces/{id}/notification-configurations":       "GET POST",
	"workspaces/{id}/relationships/ssh-key":             "PATCH",
	"workspaces/{id}/relationships/tags":                "GET POST DELETE",
	"workspaces/{id}/run-triggers":                      "GET POST",
	"workspaces/{id}/runs":                              "GET",
	"workspaces/{id}/state-versions":                    "POST",
	"workspaces/{id}/vars":                              "GET POST",
	"workspaces/{id}/vars/{var}":                        "GET PATCH DELETE",
	"workspaces/{id}/varsets":                           "GET",
}
