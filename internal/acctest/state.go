package acctest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// State is the stored attributes of each resource instance, by address.
type State map[string]Object

func (c *CLI) stateFile() Object {
	c.t.Helper()
	content, err := os.ReadFile(filepath.Join(c.Dir, "terraform.tfstate"))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		return nil
	}
	must(c.t, err)
	var file Object
	must(c.t, json.Unmarshal(content, &file))
	return file
}

// State reads the state file. A value of dynamic type is stored as an object of value and type.
func (c *CLI) State() State {
	c.t.Helper()
	state := State{}
	resources, _ := c.stateFile()["resources"].([]any)
	for _, entry := range resources {
		resource := objectOf(entry)
		address := resource.Text("type") + "." + resource.Text("name")
		if resource.Text("mode") == "data" {
			address = "data." + address
		}
		if module := resource.Text("module"); module != "" {
			address = module + "." + address
		}
		instances, _ := resource["instances"].([]any)
		for _, entry := range instances {
			instance, index := objectOf(entry), ""
			if key := instance["index_key"]; key != nil {
				index = "[" + JSON(key) + "]"
			}
			state[address+index] = objectOf(instance["attributes"])
		}
	}
	return state
}

// Attribute returns the Text of one stored attribute. The resource must be in state.
func (c *CLI) Attribute(address, path string) string {
	c.t.Helper()
	attributes, ok := c.State()[address]
	if !ok {
		c.t.Fatalf("%s is not in state", address)
	}
	return attributes.Text(path)
}

// ID returns the stored ID of a resource.
func (c *CLI) ID(address string) string {
	c.t.Helper()
	return c.Attribute(address, "id")
}

// Output returns the Text of a root output.
func (c *CLI) Output(name string) string {
	c.t.Helper()
	return c.stateFile().Text("outputs." + name + ".value")
}

func objectOf(value any) Object {
	object, _ := value.(map[string]any)
	return object
}
