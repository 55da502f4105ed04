image: registry.example.com/shop:1.5.0
