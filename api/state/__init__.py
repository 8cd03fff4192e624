"""What a server keeps beside the warehouse. It lies here since erasure must reach it too."""
