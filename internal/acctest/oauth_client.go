package acctest

import (
	"encoding/pem"
)

// CreateOAuthClient makes a connection to GitHub, and returns its ID and that of its token. It needs the sandbox.
func (a *API) CreateOAuthClient(name string) (id, tokenID string) {
	a.env.T.Helper()
	made := a.Create(a.In("oauth-clients"), "oauth-clients", JSON(Object{
		"name": name, "service-provider": "github", "http-url": "https://github.com", "api-url": "https://api.github.com",
		"oauth-token-string": "example",
	}))
	return made.ID(), made.Text("relationships.oauth-tokens.data.0.id")
}

// ExamplePrivateKey has the form of a private key, and is none.
func ExamplePrivateKey(content string) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "EXAMPLE PRIVATE KEY", Bytes: []byte(content)}))
}
