# By ID.
terraform import hcptf_project.previews prj-7YcN2wLq5TgB8xKe
# By organization and name.
terraform import hcptf_project.previews acme/previews
