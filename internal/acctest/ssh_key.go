package acctest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
)

// CreateSSHKey stores a throwaway private key, and returns its ID.
func (a *API) CreateSSHKey(name string) string {
	a.env.T.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(a.env.T, err)
	text := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	return a.Create(a.In("ssh-keys"), "ssh-keys", JSON(Object{"name": a.env.Name(name), "value": string(text)})).ID()
}
