package sandbox

// store indexes every object by ID. Parents also hold their children in order of creation.
type store struct {
	owner         *user
	userCLIConfig []byte
	patterns      []string
	callers       map[string]*caller
	allowances    map[allowanceKey]allowance

	organizations []*organization
	users         map[string]*user
	projects      map[string]*project
	workspaces    map[string]*workspace
	agentPools    map[string]*agentPool
	agentTokens   map[string]*agentToken
	runTriggers   map[string]*runTrigger
	sshKeys       map[string]*sshKey

	teams          map[string]*team
	memberships    map[string]*membership
	grants         map[string]*grant
	grantsByTarget map[string][]*grant
	notifications  map[string]*notification
	runTasks       map[string]*runTask
	variableSets   map[string]*variableSet
	stacks         map[string]*stack

	configurations map[string]*configurationVersion
	runs           map[string]*run
	activeRuns     map[*run]struct{}
	executedRuns   []*run
	phases         map[string]*phase
	assessments    map[string]*assessment
	gates          map[string]*gate
	states         map[string]*stateVersion
	outputs        map[string]*output
	storage        map[string]storageEntry

	repositories            map[string]map[string]string
	oauthTokenID            string
	githubAppInstallationID string

	scripts           map[string][]RunScript
	assessmentScripts map[string]RunScript
	defaultScript     *RunScript
	agentsPaused      bool
}

func newStore() store {
	return store{
		callers:           map[string]*caller{},
		allowances:        map[allowanceKey]allowance{},
		users:             map[string]*user{},
		projects:          map[string]*project{},
		workspaces:        map[string]*workspace{},
		agentPools:        map[string]*agentPool{},
		agentTokens:       map[string]*agentToken{},
		runTriggers:       map[string]*runTrigger{},
		sshKeys:           map[string]*sshKey{},
		scripts:           map[string][]RunScript{},
		assessmentScripts: map[string]RunScript{},

		teams:          map[string]*team{},
		memberships:    map[string]*membership{},
		grants:         map[string]*grant{},
		grantsByTarget: map[string][]*grant{},
		notifications:  map[string]*notification{},
		runTasks:       map[string]*runTask{},
		variableSets:   map[string]*variableSet{},
		stacks:         map[string]*stack{},

		configurations: map[string]*configurationVersion{},
		runs:           map[string]*run{},
		activeRuns:     map[*run]struct{}{},
		phases:         map[string]*phase{},
		assessments:    map[string]*assessment{},
		gates:          map[string]*gate{},
		states:         map[string]*stateVersion{},
		outputs:        map[string]*output{},
		storage:        map[string]storageEntry{},

		repositories:            map[string]map[string]string{},
		oauthTokenID:            newID("ot"),
		githubAppInstallationID: newID("ghain"),
	}
}
