"""What is made from the model. Each target has its own names, views and templates."""
