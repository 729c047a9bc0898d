package estate_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// recording is what hashicorp/tfe did to a sandbox for one domain, and the state that it left.
type recording struct {
	// Given holds the values that came from elsewhere: those of var.given by name, and the IDs of
	// other domains' resources by address. So each domain can be recorded without the others.
	Given  map[string]string `json:"given"`
	Writes []write           `json:"writes"`
	State  stateFile         `json:"state"`
}

type write struct {
	Method string          `json:"method"`
	Path   string          `json:"path"`
	Body   json.RawMessage `json:"body,omitempty"`
	// Text is a body that is not JSON.
	Text string `json:"text,omitempty"`
	// ID is that of the object in the reply.
	ID string `json:"id,omitempty"`
}

type stateFile struct {
	Version          int               `json:"version"`
	TerraformVersion string            `json:"terraform_version"`
	Serial           int               `json:"serial"`
	Lineage          string            `json:"lineage"`
	Outputs          json.RawMessage   `json:"outputs"`
	Resources        []json.RawMessage `json:"resources"`
	CheckResults     json.RawMessage   `json:"check_results"`
}

type storedResource struct {
	Type, Name string
	Instances  []struct {
		IndexKey      json.RawMessage `json:"index_key"`
		SchemaVersion int64           `json:"schema_version"`
		Attributes    json.RawMessage
	}
}

func resourcesOf(t testing.TB, state string) []storedResource {
	t.Helper()
	var file struct{ Resources []storedResource }
	acctest.Must(t, json.Unmarshal([]byte(state), &file))
	return file.Resources
}

// ids returns the ID of each instance that stands for an object of its own, by address.
func (s stateFile) ids(t testing.TB) map[string]string {
	ids := map[string]string{}
	for _, r := range resourcesOf(t, acctest.JSON(s)) {
		if isAbsorbed(r.Type) {
			continue
		}
		for _, instance := range r.Instances {
			address := r.Type + "." + r.Name
			if instance.IndexKey != nil {
				address += "[" + string(instance.IndexKey) + "]"
			}
			var attributes struct{ ID string }
			acctest.Must(t, json.Unmarshal(instance.Attributes, &attributes))
			// The organization's name is the same in every sandbox, and is in every domain's state.
			if attributes.ID != "" && attributes.ID != sandbox.Organization {
				ids[address] = attributes.ID
			}
		}
	}
	return ids
}

func readRecordings(t testing.TB) (all []recording) {
	t.Helper()
	for _, f := range folders(t) {
		var recorded recording
		acctest.Must(t, json.Unmarshal([]byte(acctest.ReadFile(t, f.recordingFile())), &recorded))
		all = append(all, recorded)
	}
	return all
}

// replay sends the recorded requests to a new sandbox, and returns the state with that server's IDs.
func replay(env *acctest.Env, given map[string]string) string {
	env.T.Helper()
	recordings, known := readRecordings(env.T), maps.Clone(given)
	made := make([][]string, len(recordings))
	for i, recorded := range recordings {
		made[i] = recorded.send(env, known)
		rename := recorded.renamer(known, made[i])
		for address, id := range recorded.State.ids(env.T) {
			known[address] = rename(id)
		}
	}
	// State comes last, since a refresh may have put the ID of a later domain's object into it.
	state := recordings[0].State
	state.Resources = nil
	for i, recorded := range recordings {
		rename := recorded.renamer(known, made[i])
		for _, stored := range recorded.State.Resources {
			state.Resources = append(state.Resources, json.RawMessage(rename(string(stored))))
		}
	}
	return acctest.JSON(state)
}

// send makes the writes, and returns each recorded ID followed by the one that this server gave.
func (r recording) send(env *acctest.Env, known map[string]string) (made []string) {
	env.T.Helper()
	for _, w := range r.Writes {
		rename := r.renamer(known, made)
		acctest.Eventually(env.T, w.Path+" is accepted", func() bool {
			status, reply := env.API.Try(w.Method, rename(w.Path), rename(string(w.Body))+w.Text)
			// A run must wait for its code, and a confirmation for its plan.
			if status >= http.StatusBadRequest && !strings.HasPrefix(w.Path, "runs") {
				env.T.Fatalf("%s %s: status %d: %s", w.Method, w.Path, status, acctest.JSON(reply))
			}
			if id := reply.Text("data.id"); id != "" && w.ID != "" {
				made = append(made, w.ID, id)
			}
			return status < http.StatusBadRequest
		})
	}
	return made
}

// renamer puts this server's values in place of the recorded ones.
func (r recording) renamer(known map[string]string, made []string) func(string) string {
	renames := slices.Clone(made)
	for name, old := range r.Given {
		if current, ok := known[name]; ok {
			renames = append(renames, old, current)
		}
	}
	return strings.NewReplacer(renames...).Replace
}
