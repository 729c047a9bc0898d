package sandbox

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
)

// prepareDir writes the files that clients need. The env file comes last: its presence means "ready".
func (s *Server) prepareDir(userCLIConfig []byte) (tls.Certificate, error) {
	host, _, _ := net.SplitHostPort(s.hostname)
	certificate, caPEM, err := issueCertificate(net.ParseIP(host))
	if err != nil {
		return certificate, fmt.Errorf("issuing a certificate: %w", err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(caPEM)
	s.client = &http.Client{Transport: &http.Transport{
		TLSClientConfig:     &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		MaxIdleConnsPerHost: 32,
	}}

	cliConfig, err := engine.WithCredentials(userCLIConfig, s.hostname, s.token)
	if err != nil {
		return certificate, err
	}
	cliConfigFile := filepath.Join(s.opts.Dir, "cli.tfrc")
	s.env = []string{
		"TFE_HOSTNAME=" + s.hostname,
		"TFE_TOKEN=" + s.token,
		"TFE_ORGANIZATION=" + s.opts.Organizations[0],
		"TFE_CA_CERT_FILE=" + s.CACertFile(),
		"SSL_CERT_FILE=" + s.bundleFile(),
		"TF_CLI_CONFIG_FILE=" + cliConfigFile,
	}
	err = errors.Join(
		writePrivate(s.CACertFile(), caPEM),
		writePrivate(s.bundleFile(), slices.Concat(systemRoots(), []byte("\n"), caPEM)),
		writePrivate(cliConfigFile, cliConfig),
	)
	if err != nil {
		return certificate, err
	}
	return certificate, writePrivate(s.envFile(), shellExports(s.env))
}

func (s *Server) bundleFile() string { return filepath.Join(s.opts.Dir, "ca-bundle.pem") }
func (s *Server) envFile() string    { return filepath.Join(s.opts.Dir, "env") }

func (s *Server) createDir() (err error) {
	if s.opts.Dir == "" {
		if s.opts.Dir, err = os.MkdirTemp("", "hcptf-sandbox-"); err != nil {
			return err
		}
		s.removeDir = true
	}
	if s.opts.Dir, err = filepath.Abs(s.opts.Dir); err != nil {
		return err
	}
	return os.MkdirAll(s.opts.Dir, 0o700)
}

// writePrivate replaces a file in one step, so that a reader never sees half of it.
func writePrivate(path string, content []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

var shellSafe = regexp.MustCompile(`^[\w./:@+-]*$`)

func shellExports(env []string) []byte {
	var lines []byte
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if !shellSafe.MatchString(value) {
			value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
		lines = fmt.Appendf(lines, "export %s=%s\n", name, value)
	}
	return lines
}

// systemRoots returns the bundle that SSL_CERT_FILE would otherwise hide.
func systemRoots() []byte {
	return engine.ReadFirst(os.Getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
		"/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem")
}

// runsDir is this server's own, so that Close can remove it from a directory that others use.
func (s *Server) runsDir() string {
	return filepath.Join(s.opts.Dir, "runs-"+s.hostname[strings.LastIndex(s.hostname, ":")+1:])
}
