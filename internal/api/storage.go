package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"
)

// slowestUpload, in bytes a second, sets how long an upload may take.
const slowestUpload = 128 << 10

// Storage holds the calls for signed storage URLs.
type Storage struct{ client *Client }

// Storage returns those calls.
func (c *Client) Storage() Storage { return Storage{c} }

// Upload streams size bytes to a signed storage URL, without the API token.
func (ns Storage) Upload(ctx context.Context, signedURL string, content io.ReaderAt, size int64) error {
	conn, x, err := ns.exchange(ctx, http.MethodPut, signedURL)
	if err != nil {
		return err
	}
	x.request.Header.Set("Content-Type", "application/octet-stream")
	x.request.ContentLength = size
	x.request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(content, 0, size)), nil }
	x.extraTime = time.Duration(size/slowestUpload) * time.Second
	_, err = conn.sender.send(ctx, x)
	return err
}

// Download reads a signed storage URL, such as a log's, without the API token. The given query
// parameters are added to the URL's own.
func (ns Storage) Download(ctx context.Context, signedURL string, query url.Values) ([]byte, error) {
	conn, x, err := ns.exchange(ctx, http.MethodGet, signedURL)
	if err != nil {
		return nil, err
	}
	if extra := query.Encode(); extra != "" && x.request.URL.RawQuery != "" {
		x.request.URL.RawQuery += "&" + extra
	} else {
		x.request.URL.RawQuery += extra
	}
	got, err := conn.sender.send(ctx, x)
	return got.body, err
}

// DownloadState reads a state version's download URL. That needs the token, so the token goes
// along if, and only if, the URL is on the API's own host.
func (ns Storage) DownloadState(ctx context.Context, downloadURL string) ([]byte, error) {
	conn, x, err := ns.exchange(ctx, http.MethodGet, downloadURL)
	if err != nil {
		return nil, err
	}
	if x.request.URL.Host == conn.base.Host {
		x.request.Header.Set("Authorization", "Bearer "+conn.credential.token)
		x.secrets = append(x.secrets, conn.credential.token)
		x.limited = true
	}
	got, err := conn.sender.send(ctx, x)
	return got.body, err
}

func (ns Storage) exchange(ctx context.Context, method, location string) (*connection, exchange, error) {
	conn, err := ns.client.connect(ctx)
	if err != nil {
		return nil, exchange{}, err
	}
	target, err := conn.base.Parse(location)
	if err != nil || location == "" || target.Scheme != "https" {
		return nil, exchange{}, errors.New("the server gave no HTTPS storage address")
	}
	return conn, exchange{
		request: &http.Request{Method: method, URL: target, Header: http.Header{}},
		label:   method + " of a storage URL on " + target.Host,
		secrets: []string{target.String(), target.EscapedPath(), target.RawQuery},
	}, nil
}
