//! The page.

fn main() {
    touchstone::ui::mount();
}
