package kernel

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha512"
	"encoding/hex"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// webhookClient uses no proxy and follows no redirect, so a request stays on the loopback address that was checked.
var webhookClient = &http.Client{
	Timeout:       10 * time.Second,
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Webhook is a request to a destination, signed if it has a secret.
type Webhook struct {
	URL, SignatureHeader, Secret string
	Body                         []byte
	// Header adds to the headers that every delivery has.
	Header http.Header
}

// OnLoopback reports whether Deliver would really call the URL.
func (hook Webhook) OnLoopback() bool {
	address, err := url.Parse(hook.URL)
	return err == nil && LoopbackIP(address.Hostname()) != nil
}

// Deliver posts to a loopback URL and returns the status, or zero if there was no answer.
// Any other URL is not called, and counts as having answered 200. The caller must not hold the lock.
func (k *Kernel) Deliver(hook Webhook) int {
	request, err := http.NewRequestWithContext(k.Context, http.MethodPost, hook.URL, bytes.NewReader(hook.Body))
	if err != nil {
		return 0
	}
	if !hook.OnLoopback() {
		return http.StatusOK
	}
	maps.Copy(request.Header, hook.Header)
	request.Header.Set("Content-Type", jsonapi.PlainJSON)
	if hook.Secret != "" {
		signature := hmac.New(sha512.New, []byte(hook.Secret))
		signature.Write(hook.Body)
		request.Header.Set(hook.SignatureHeader, hex.EncodeToString(signature.Sum(nil)))
	}
	response, err := webhookClient.Do(request)
	if err != nil {
		return 0
	}
	_, _ = io.Copy(io.Discard, io.LimitReader(response.Body, 1<<20))
	_ = response.Body.Close()
	return response.StatusCode
}

// LoopbackIP returns nil unless host is on loopback. It never asks DNS, which could answer differently later.
func LoopbackIP(host string) net.IP {
	if host == "localhost" {
		return net.IPv4(127, 0, 0, 1)
	}
	if ip := net.ParseIP(host); ip.IsLoopback() {
		return ip
	}
	return nil
}
