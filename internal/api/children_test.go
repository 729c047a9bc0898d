package api_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// child is a kind of object that is listed under a parent, made ready on one server.
type child struct {
	// createPath and listPath are patterns. readPath matches every read of the objects, but not their parent's.
	createPath, listPath, readPath string
	// create makes the nth sibling.
	create          func(c *api.Client, n int) (id string, err error)
	refresh, remove func(c *api.Client, id string) error
	count           func() int
	// parent is the path of what holds them, if that can be deleted.
	parent string
	// allowsDuplicates is true where a second create makes a second object.
	allowsDuplicates bool
}

func failure[T any](_ T, err error) error { return err }

// numbered makes the nth object of a collection when it is first asked for.
func numbered(create func(name string) string) func(int) string {
	ids := map[int]string{}
	return func(n int) string {
		if ids[n] == "" {
			ids[n] = create(fmt.Sprint("object-", n))
		}
		return ids[n]
	}
}

func numberedIn(env *acctest.Env, collection string) func(int) string {
	return numbered(func(name string) string { return env.API.CreateNamed(collection, name) })
}

var children = map[string]func(*acctest.Env) child{}

// registerChild puts a kind through every test of this file.
func registerChild(name string, prepare func(*acctest.Env) child) bool {
	children[name] = prepare
	return true
}

// forEachChild runs test once for each kind. made creates a sibling, as an earlier apply would have.
func forEachChild(t *testing.T, test func(t *testing.T, env *acctest.Env, kind child, made func(n int) string)) {
	t.Parallel()
	for name, prepare := range children {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{AcceptDuplicateTeamAccess: true}))
			kind, earlier := prepare(env), env.Client()
			test(t, env, kind, func(n int) string {
				id, err := kind.create(earlier, n)
				if err != nil {
					t.Fatal(err)
				}
				return id
			})
		})
	}
}

func TestChildIsCreatedOnceWhenAReplyIsLost(t *testing.T) {
	forEachChild(t, func(t *testing.T, env *acctest.Env, kind child, made func(int) string) {
		for n, fault := range []sandbox.Fault{
			{AfterCommit: true, Drop: true}, {AfterCommit: true, Status: http.StatusInternalServerError},
			{AfterCommit: true, Status: http.StatusBadGateway}, {Status: http.StatusBadGateway},
		} {
			fault.Method, fault.Path, fault.Times = http.MethodPost, kind.createPath, 1
			env.Sandbox.Inject(fault)
			acctest.Equal(t, "the refresh", kind.refresh(env.Client(), made(n)), nil)
			acctest.Equal(t, "the number on the server", kind.count(), n+1)
		}
	})
}

func TestChildThatWasThereBeforeIsNeverTakenOver(t *testing.T) {
	forEachChild(t, func(t *testing.T, env *acctest.Env, kind child, made func(int) string) {
		theirs := made(0)
		time.Sleep(2 * time.Millisecond) // The precision of an object's age.
		env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: kind.createPath, Status: http.StatusBadGateway, Times: 1})
		ours, err := kind.create(env.Client(), 0)
		if kind.allowsDuplicates {
			if err != nil || ours == theirs {
				t.Fatalf("got %s, %v; want a new object beside %s", ours, err, theirs)
			}
		} else if clash, ok := errors.AsType[*api.ExistsError](err); !ok || !strings.Contains(clash.ID, theirs) || kind.count() != 1 {
			t.Fatalf("got %v and %d objects; want a clash with %s", err, kind.count(), theirs)
		}
	})
}

func TestChildIsGoneOnlyWhenThatIsProven(t *testing.T) {
	forEachChild(t, func(t *testing.T, env *acctest.Env, kind child, made func(int) string) {
		id, sibling := made(0), made(1)
		for what, path := range map[string]string{"everything": "^/api/v2/", "all but the parent": kind.readPath + "|" + kind.createPath} {
			restore := env.Sandbox.Inject(sandbox.Fault{Path: path, Status: http.StatusNotFound})
			if err := kind.refresh(env.Client(), id); err == nil || api.IsGone(err) || !strings.Contains(err.Error(), "not taken as deleted") {
				t.Errorf("with %s hidden, the refresh gave %v", what, err)
			}
			if kind.remove(env.Client(), id) == nil {
				t.Errorf("with %s hidden, the delete succeeded", what)
			}
			restore()
		}

		for range 2 {
			acctest.Equal(t, "the delete", kind.remove(env.Client(), id), nil)
		}
		acctest.Equal(t, "gone after its deletion", api.IsGone(kind.refresh(env.Client(), id)), true)
		acctest.Equal(t, "the sibling's refresh", kind.refresh(env.Client(), sibling), nil)
		if kind.parent != "" {
			env.API.Delete(kind.parent)
			acctest.Equal(t, "gone with its parent", api.IsGone(kind.refresh(env.Client(), sibling)), true)
			acctest.Equal(t, "the delete after its parent's", kind.remove(env.Client(), sibling), nil)
		}
	})
}

func TestChildrenRefreshFromTheirParentsList(t *testing.T) {
	forEachChild(t, func(t *testing.T, env *acctest.Env, kind child, made func(int) string) {
		siblings, budget := 102, 3 // Two pages, the second earned by a single read.
		if kind.allowsDuplicates {
			siblings, budget = 20, 1 // The most notifications that a workspace can have.
		}
		ids := make([]string, siblings)
		for n := range ids {
			ids[n] = made(n)
		}
		env.Sandbox.ResetRequests()
		client := env.Client()
		for _, id := range ids {
			acctest.Equal(t, "the refresh", kind.refresh(client, id), nil)
		}
		if reads := env.Count(http.MethodGet, "^/api/v2/"); reads > budget || env.Count(http.MethodGet, kind.listPath) == 0 {
			t.Errorf("%d siblings cost %d reads; want at most %d, from their list", siblings, reads, budget)
		}
	})
}

func TestChildOnAServerThatLacksTheFeature(t *testing.T) {
	for _, name := range []string{"team access", "team project access", "state consumer", "workspace run task", "project variable set"} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			kind := children[name](env)
			id, err := kind.create(env.Client(), 0)
			acctest.Equal(t, "the create", err, nil)
			acctest.Equal(t, "the delete", kind.remove(env.Client(), id), nil)

			env.Sandbox.SetQuirks(sandbox.Quirks{OTF: true})
			if _, err := kind.create(env.Client(), 0); !errors.Is(err, api.ErrMissingRoute) || !strings.Contains(err.Error(), "does not offer") {
				t.Errorf("the create gave %v", err)
			}
		})
	}
}

func TestAttachmentThatTheServerDropsIsAnError(t *testing.T) {
	env := acctest.NewSandbox(t)
	kind := attachmentChild("workspace")(env)
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: kind.createPath, Status: http.StatusNoContent})
	if _, err := kind.create(env.Client(), 0); err == nil || !strings.Contains(err.Error(), "does not list it") {
		t.Errorf("the create gave %v", err)
	}
}

func TestVariableSetMembersThatAReplyOnlyCounts(t *testing.T) {
	env := acctest.NewSandbox(t)
	setID, workspaceID := env.API.CreateNamed("varsets", "set"), env.API.CreateWorkspace("app")
	env.API.Relate(http.MethodPost, "varsets/"+setID+"/relationships/workspaces", "workspaces", workspaceID)
	env.Sandbox.Inject(sandbox.Fault{
		Path: setID + "$", Times: 1, Status: http.StatusOK,
		Body: fmt.Sprintf(`{"data":{"id":%q,"type":"varsets","attributes":{"name":"set","workspace-count":1}}}`, setID),
	})
	set, err := env.Client().VariableSets().Get(t.Context(), setID)
	acctest.Equal(t, "the read", err, nil)
	acctest.Equal(t, "the workspaces", strings.Join(set.WorkspaceIDs, ","), workspaceID)
}
